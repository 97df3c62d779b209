package io.dxtransform.planner;

import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.syntax.DottedName;

/** Finds the statement that an EXPLAIN or DESCRIBE is about. */
final class ExplainSyntax {
  private static final Words EXPLAIN = new Words("EXPLAIN DESCRIBE DESC");
  private static final Words OPTIONS =
      new Words("ANALYZE ANALYSE VERBOSE EXTENDED PARTITIONS PLAN");
  private static final Words QUERIES = new Words("SELECT WITH VALUES TABLE (");

  private ExplainSyntax() {}

  /** Where that statement starts; 0 if there is no EXPLAIN. */
  static int start(Tokens tokens) {
    if (!EXPLAIN.has(tokens.get(0))) {
      return 0;
    }
    int at = tokens.get(1).is("(") && !QUERIES.has(tokens.get(2)) ? tokens.after(1) : 1;
    while (OPTIONS.has(tokens.get(at))
        || tokens.are(at, "FORMAT", "=")
        || tokens.are(at - 1, "PLAN", "FOR")) {
      at += tokens.get(at).is("FORMAT") ? 3 : 1;
    }
    return at;
  }

  /** Whether it is MySQL's DESCRIBE of a table, which is a catalog query. */
  static boolean describesTable(Tokens tokens) {
    DottedName name = DottedName.at(tokens, 1);
    int end = tokens.get(tokens.size() - 1).is(";") ? tokens.size() - 1 : tokens.size();
    return EXPLAIN.has(tokens.get(0)) && name != null && name.span().to() == end;
  }
}
