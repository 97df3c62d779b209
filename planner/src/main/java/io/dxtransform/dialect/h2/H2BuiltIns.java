package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.AllowList;
import java.util.Locale;

/** What is built into H2 and known to be harmless. Letter case does not matter. */
final class H2BuiltIns {
  private static final AllowList FUNCTIONS = new AllowList(H2BuiltIns.class, "functions.txt");
  private static final AllowList WRITING_FUNCTIONS =
      new AllowList(H2BuiltIns.class, "writing-functions.txt");
  private static final AllowList RELATIONS = new AllowList(H2BuiltIns.class, "relations.txt");

  private H2BuiltIns() {}

  /** Also true of the keywords and types that can stand before a parenthesis. */
  static boolean allowsFunction(String name) {
    return FUNCTIONS.has(name.toUpperCase(Locale.ROOT));
  }

  /** Whether the function passes under {@code allowWrites}, as all harmless ones do too. */
  static boolean allowsFunctionWithWrites(String name) {
    return allowsFunction(name) || WRITING_FUNCTIONS.has(name.toUpperCase(Locale.ROOT));
  }

  static boolean allowsRelation(String schema, String name) {
    return RELATIONS.has((schema + "." + name).toUpperCase(Locale.ROOT));
  }
}
