package io.dxtransform.calcite.run;

import com.google.common.collect.Collections2;
import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of an IN list or subquery. As in SQL, a test gives true, false or unknown. */
public final class InSet {
  private final Map<List<@Nullable Object>, @Nullable Object[]> withoutNull = new LinkedHashMap<>();
  private final Set<List<@Nullable Object>> withNull = new HashSet<>();

  /** Reads and closes the rows. */
  public InSet(RowStream all, QueryMemory.Share share) throws SQLException {
    try (RowStream rows = all) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        List<@Nullable Object> key = SqlValues.key(row, row.length);
        if (key.contains(null) ? withNull.add(key) : withoutNull.put(key, row) == null) {
          share.take(2 * SqlValues.size(row) + QueryMemory.ENTRY);
        }
      }
    }
  }

  /** Null if NULLs leave it unknown. */
  public @Nullable Boolean contains(@Nullable Object[] values) {
    List<@Nullable Object> key = SqlValues.key(values, values.length);
    if (withoutNull.containsKey(key)) {
      return true;
    }
    boolean unknown =
        mayMatch(key, withNull) || (key.contains(null) && mayMatch(key, withoutNull.keySet()));
    return unknown ? null : Boolean.FALSE;
  }

  private static boolean mayMatch(List<@Nullable Object> key, Set<List<@Nullable Object>> others) {
    for (List<@Nullable Object> other : others) {
      boolean differs = false;
      for (int i = 0; i < key.size(); i++) {
        Object value = key.get(i);
        differs |= value != null && other.get(i) != null && !value.equals(other.get(i));
      }
      if (!differs) {
        return true;
      }
    }
    return false;
  }

  /** The values of the first column, without NULL. */
  public Collection<Object> values() {
    return Collections2.transform(withoutNull.values(), row -> Objects.requireNonNull(row[0]));
  }
}
