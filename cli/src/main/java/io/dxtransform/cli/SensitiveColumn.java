package io.dxtransform.cli;

import io.dxtransform.catalog.Name;
import io.dxtransform.coverage.QualifiedColumn;

/** A column that looks sensitive. It holds none of the column's values. */
final class SensitiveColumn {
  final String schema;
  final String table;
  final String column;
  final SensitiveKind kind;
  final String evidence;

  SensitiveColumn(String schema, String table, String column, SensitiveKind kind, String evidence) {
    this.schema = schema;
    this.table = table;
    this.column = column;
    this.kind = kind;
    this.evidence = evidence;
  }

  /** The table, as a rule's key names it. */
  String tableKey() {
    return schema.isEmpty() ? table : schema + "." + table;
  }

  QualifiedColumn name() {
    return new QualifiedColumn(new Name(schema, table), column);
  }

  String fullName() {
    return tableKey() + "." + column;
  }
}
