package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.AllowList;

/** What is built into PostgreSQL and known to be harmless. Names are as the catalog spells them. */
final class PostgresBuiltIns {
  private static final AllowList FUNCTIONS = new AllowList(PostgresBuiltIns.class, "functions.txt");
  private static final AllowList WRITING_FUNCTIONS =
      new AllowList(PostgresBuiltIns.class, "writing-functions.txt");
  private static final AllowList RELATIONS = new AllowList(PostgresBuiltIns.class, "relations.txt");
  private static final AllowList OPERATORS = new AllowList(PostgresBuiltIns.class, "operators.txt");

  private PostgresBuiltIns() {}

  /** Whether every built-in function of this name is harmless. */
  static boolean allowsFunction(String name) {
    return FUNCTIONS.has(name);
  }

  /** Whether the function passes under {@code allowWrites}, as all harmless ones do too. */
  static boolean allowsFunctionWithWrites(String name) {
    return allowsFunction(name) || WRITING_FUNCTIONS.has(name);
  }

  static boolean allowsRelation(String schema, String name) {
    return RELATIONS.has(schema + "." + name);
  }

  static boolean allowsOperator(String symbol) {
    return OPERATORS.has(symbol);
  }
}
