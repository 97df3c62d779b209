package io.dxtransform.cli.scan;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.table.Field;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Samples the tables of a real database for columns that look sensitive. */
public final class SensitiveColumnFinder {
  private final SampleReader rows;
  private final Predicate<QualifiedColumn> ignored;
  private final Map<QualifiedColumn, Guess> findings = new LinkedHashMap<>();
  private final Map<Name, String> unread = new LinkedHashMap<>();

  public SensitiveColumnFinder(SampleReader rows, Predicate<QualifiedColumn> ignored) {
    this.rows = rows;
    this.ignored = ignored;
  }

  /** Judges a table's or view's columns, but for those that it inherits and so need no rule. */
  public void scan(Relation relation, Set<String> inherited) throws SQLException {
    List<Field> fields = relation.table().fields();
    TableSample sample = new TableSample(relation.table());
    BitSet wanted = new BitSet();
    for (int field = 0; field < fields.size(); field++) {
      String column = fields.get(field).name();
      wanted.set(
          field,
          !inherited.contains(column)
              && !ignored.test(new QualifiedColumn(relation.name(), column)));
    }
    if (wanted.isEmpty()) {
      return;
    }
    int[] needed = wanted.stream().filter(sample::needs).toArray();
    String failure =
        rows.read(
            relation,
            needed,
            values -> {
              @Nullable String[] row = new String[fields.size()];
              for (int i = 0; i < needed.length; i++) {
                row[needed[i]] = values.getString(i + 1);
              }
              sample.add(row);
            });
    if (failure != null) {
      unread.put(relation.name(), failure);
    }
    sample
        .classify()
        .forEach(
            (field, guess) -> {
              if (wanted.get(field)) {
                findings.put(new QualifiedColumn(relation.name(), fields.get(field).name()), guess);
              }
            });
  }

  /** In the order of the tables and their columns. */
  public Map<QualifiedColumn, Guess> findings() {
    return findings;
  }

  /** The tables that were judged by their names alone, each with the reason. */
  public Map<Name, String> unread() {
    return unread;
  }
}
