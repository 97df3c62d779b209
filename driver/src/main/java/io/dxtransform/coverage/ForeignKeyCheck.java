package io.dxtransform.coverage;

import io.dxtransform.catalog.Name;
import io.dxtransform.chain.ColumnTreatment;
import io.dxtransform.copy.SourceTable;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the foreign keys on which a join of the transformed tables gives other rows. */
final class ForeignKeyCheck {
  private final ForeignKeys declared;
  private final Set<Name> readable = new LinkedHashSet<>();
  private final Map<QualifiedColumn, ColumnTreatment> transformed = new HashMap<>();

  /** The tables are those that the user may read. */
  ForeignKeyCheck(DatabaseMetaData metadata, Collection<SourceTable> tables) throws SQLException {
    declared = new ForeignKeys(metadata);
    for (SourceTable table : tables) {
      readable.add(table.name());
      for (int field = 0; table.isProtected() && table.isStored(field); field++) {
        ColumnTreatment treatment = table.chain().treatment(field);
        if (treatment.exposure() != ColumnTreatment.Exposure.RAW) {
          transformed.put(
              new QualifiedColumn(table.name(), table.fields().get(field).name()), treatment);
        }
      }
    }
  }

  /** Checks the keys from and to these tables. */
  List<Problem> run(Collection<Name> tables) throws SQLException {
    Set<Name> changed = new LinkedHashSet<>();
    transformed.keySet().forEach(column -> changed.add(column.table));
    Set<List<QualifiedColumn>> keys = new LinkedHashSet<>();
    for (Name table : tables) {
      if (changed.contains(table)) {
        keys.addAll(declared.touching(table));
      }
    }
    List<Problem> problems = new ArrayList<>();
    for (List<QualifiedColumn> key : keys) {
      String fault =
          key.stream().allMatch(end -> readable.contains(end.table))
              ? fault(transformed.get(key.get(0)), transformed.get(key.get(1)))
              : null;
      if (fault != null) {
        problems.add(
            new Problem(
                false,
                String.format(
                    "The foreign key from %s to %s %s. Give both ends dx_hmac with one key.",
                    key.get(0), key.get(1), fault)));
      }
    }
    return problems;
  }

  /** A treatment is null where the column is raw. */
  private static @Nullable String fault(
      @Nullable ColumnTreatment child, @Nullable ColumnTreatment parent) {
    if (child == null && parent == null) {
      return null;
    } else if (child == null
        || parent == null
        || !child.fingerprint().equals(parent.fingerprint())) {
      return String.format(
          "has ends that are transformed differently (%s and %s), so a join on it loses rows",
          describe(child), describe(parent));
    }
    return child.steps().isEmpty() || child.suitsKeys()
        ? null
        : String.format(
            "is %s, which is not one to one, so a join on it can match the wrong rows",
            describe(child));
  }

  private static String describe(@Nullable ColumnTreatment treatment) {
    if (treatment == null) {
      return Access.RAW.label();
    }
    return treatment.steps().isEmpty()
        ? Verdict.RAW.then(treatment, new SampledValues()).toString()
        : "masked by " + String.join(", ", treatment.steps());
  }
}
