package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.AllowList;
import java.util.Locale;

/** What is built into MySQL and MariaDB and known to be harmless. Letter case does not matter. */
final class MysqlBuiltIns {
  private static final AllowList FUNCTIONS = new AllowList(MysqlBuiltIns.class, "functions.txt");
  private static final AllowList WRITING_FUNCTIONS =
      new AllowList(MysqlBuiltIns.class, "writing-functions.txt");
  private static final AllowList RELATIONS = new AllowList(MysqlBuiltIns.class, "relations.txt");

  private MysqlBuiltIns() {}

  /** Also true of the keywords and types that can stand before a parenthesis. */
  static boolean allowsFunction(String name) {
    return FUNCTIONS.has(name.toLowerCase(Locale.ROOT));
  }

  /** Whether the function passes under {@code allowWrites}, as all harmless ones do too. */
  static boolean allowsFunctionWithWrites(String name) {
    return allowsFunction(name) || WRITING_FUNCTIONS.has(name.toLowerCase(Locale.ROOT));
  }

  static boolean allowsRelation(String schema, String name) {
    return RELATIONS.has((schema + "." + name).toLowerCase(Locale.ROOT));
  }
}
