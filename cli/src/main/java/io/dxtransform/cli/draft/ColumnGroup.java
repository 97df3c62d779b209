package io.dxtransform.cli.draft;

import io.dxtransform.catalog.Relation;
import io.dxtransform.cli.scan.ValueType;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** A sensitive column and those that foreign keys tie it to, which must all get the same steps. */
final class ColumnGroup {
  final List<QualifiedColumn> columns;

  /** The first column's. */
  final FieldType type;

  /** Whether values must stay different, as a foreign key or a unique index needs. */
  final boolean isKey;

  /** A column that is unique together with the first; null if there is none. */
  final @Nullable String keyPartner;

  /** A column that tells one person's rows from another's. */
  final String rowKey;

  /** What holds for each of the columns. */
  boolean isNullable = true;

  boolean hasOneWidth = true;
  int width = Integer.MAX_VALUE;
  BigDecimal greatest = BigDecimal.valueOf(Long.MAX_VALUE);

  /** What holds for any of them. */
  boolean ignoresCase;

  boolean hasChecks;

  ColumnGroup(Schema schema, List<QualifiedColumn> columns) throws SQLException {
    this.columns = columns;
    QualifiedColumn first = columns.get(0);
    Relation table = schema.table(first.table);
    type = schema.field(first).type();
    List<Set<String>> unique = schema.uniqueKeys(first);
    isKey = columns.size() > 1 || !unique.isEmpty();
    keyPartner =
        columns.size() > 1 || unique.isEmpty()
            ? null
            : Schema.columns(table).stream()
                .filter(
                    other ->
                        !other.equals(first.column)
                            && unique.stream().allMatch(key -> key.contains(other)))
                .findFirst()
                .orElse(null);
    List<Integer> primaryKey = table.table().primaryKey();
    rowKey = primaryKey.isEmpty() ? first.column : Schema.columns(table).get(primaryKey.get(0));
    for (QualifiedColumn column : columns) {
      narrowTo(schema, column);
    }
  }

  private void narrowTo(Schema schema, QualifiedColumn column) throws SQLException {
    Relation table = schema.table(column.table);
    FieldType own = schema.field(column).type();
    isNullable &= schema.field(column).nullable();
    hasOneWidth &= own.precision() == type.precision();
    if (own.kind() == Kind.STRING || own.kind() == Kind.BYTES) {
      width = own.precision() == FieldType.UNLIMITED ? width : Math.min(width, own.precision());
    } else if (own.kind().isNumber()) {
      greatest = ObjectUtils.min(greatest, ValueLimits.greatest(own));
    }
    String collation = table.collations().getOrDefault(Schema.position(table, column.column), "");
    ignoresCase |=
        collation.endsWith("_ci") || ValueType.plainName(own).matches("citext|varchar_ignorecase");
    for (Relation member : schema.family(column.table)) {
      hasChecks |= !schema.checks(member, column.column).isEmpty();
    }
  }
}
