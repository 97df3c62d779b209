package io.dxtransform.dialect;

import io.dxtransform.catalog.Name;
import java.util.function.UnaryOperator;

/** The functions and system relations of one database that are known to be harmless. */
public final class HarmlessBuiltIns {
  private final AllowList functions;
  private final AllowList writingFunctions;
  private final AllowList relations;
  private final UnaryOperator<String> letterCase;

  /**
   * Reads the lists in a dialect's package.
   *
   * @param letterCase spells a name as the lists do
   */
  public HarmlessBuiltIns(Class<? extends Dialect> owner, UnaryOperator<String> letterCase) {
    this.functions = new AllowList(owner, "functions.txt");
    this.writingFunctions = new AllowList(owner, "writing-functions.txt");
    this.relations = new AllowList(owner, "relations.txt");
    this.letterCase = letterCase;
  }

  /** On MySQL and H2, also true of the keywords and types that can stand before a parenthesis. */
  public boolean allowsFunction(String name) {
    return functions.has(letterCase.apply(name));
  }

  /** Whether the function passes under {@code allowWrites}, as all harmless ones do too. */
  public boolean allowsFunctionWithWrites(String name) {
    return allowsFunction(name) || writingFunctions.has(letterCase.apply(name));
  }

  public boolean allowsRelation(Name name) {
    return relations.has(letterCase.apply(name.schema() + "." + name.name()));
  }
}
