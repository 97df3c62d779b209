package io.dxtransform.cli;

/** A column that looks sensitive. It holds none of the column's values. */
final class Finding {
  final String schema;
  final String table;
  final String column;
  final Sensitive kind;
  final String evidence;

  Finding(String schema, String table, String column, Sensitive kind, String evidence) {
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

  String fullName() {
    return tableKey() + "." + column;
  }
}
