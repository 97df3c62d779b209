package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a keyword does where it stands. In doubt it says that a FROM clause goes on, since
 * finding a table too many is safe and missing one is not.
 */
final class Keywords {
  private static final Words QUERY_STARTS = new Words("SELECT WITH VALUES TABLE");
  private static final Words JOIN_PREFIXES = new Words("INNER LEFT RIGHT FULL CROSS NATURAL OUTER");
  private static final Words LOCKS = new Words("UPDATE SHARE NO KEY");
  private static final Words AFTER_NTH_VALUE = new Words("OVER RESPECT IGNORE");

  private final Tokens tokens;
  private final Dialect dialect;

  Keywords(Tokens tokens, Dialect dialect) {
    this.tokens = tokens;
    this.dialect = dialect;
  }

  /** Whether a set operator stands here. H2 also writes {@code * EXCEPT (column)}. */
  boolean combines(int at) {
    Token token = tokens.get(at);
    return token.is("UNION")
        || token.is("INTERSECT")
        || (token.is("EXCEPT")
            && !(tokens.get(at - 1).is("*") && tokens.opens(at + 1) && !startsQuery(at + 1)))
        || (token.is("MINUS") && dialect.hasKeyword("MINUS"));
  }

  /** Whether the last word of a join stands here, so that a table follows. */
  boolean joins(int at) {
    Token token = tokens.get(at);
    boolean hint = tokens.get(at - 1).is("FOR") && tokens.get(at + 1).is("(");
    return (token.is("JOIN") && !hint)
        || (token.is("STRAIGHT_JOIN") && dialect.hasKeyword("STRAIGHT_JOIN"))
        || (token.is("APPLY") && JOIN_PREFIXES.has(tokens.get(at - 1)));
  }

  /** The index of the last word of a join that starts here, or -1. */
  int join(int from) {
    int at = from;
    while (at < from + 3 && JOIN_PREFIXES.has(tokens.get(at))) {
      at++;
    }
    return joins(at) ? at : -1;
  }

  /** The clause that starts here, or null. */
  Block.@Nullable Clause clause(int at) {
    Token next = tokens.get(at + 1);
    if (next.is(",") || tokens.get(at - 1).is("FOR")) {
      return null;
    }
    switch (tokens.get(at).keyword()) {
      case "WHERE":
        return Block.Clause.WHERE;
      case "GROUP":
        return next.is("BY") ? Block.Clause.GROUP_BY : null;
      case "HAVING":
        return Block.Clause.HAVING;
      case "WINDOW":
        return next.isName() && tokens.are(at + 2, "AS", "(") ? Block.Clause.WINDOW : null;
      case "ORDER":
        return next.is("BY") ? Block.Clause.ORDER_BY : null;
      case "LIMIT":
        return Block.Clause.PAGING;
      case "FETCH":
        return next.is("FIRST") || next.is("NEXT") ? Block.Clause.PAGING : null;
      case "OFFSET":
        boolean counts = next.type() == Token.Type.NUMBER || next.type() == Token.Type.PARAMETER;
        return counts || dialect.hasKeyword("OFFSET") ? Block.Clause.PAGING : null;
      case "QUALIFY":
        return dialect.hasKeyword("QUALIFY") ? Block.Clause.OTHER : null;
      case "PROCEDURE":
        return dialect.hasKeyword("PROCEDURE") ? Block.Clause.OTHER : null;
      case "INTO":
        return Block.Clause.OTHER;
      default:
        boolean rest = locks(at) || tokens.are(at, "FOR", "READ", "ONLY") || isUpsert(at);
        return rest ? Block.Clause.OTHER : null;
    }
  }

  private boolean isUpsert(int at) {
    return tokens.are(at, "ON", "DUPLICATE", "KEY", "UPDATE");
  }

  boolean locks(int at) {
    return (tokens.get(at).is("FOR") && LOCKS.has(tokens.get(at + 1)))
        || tokens.are(at, "LOCK", "IN", "SHARE", "MODE");
  }

  /** Whether a FROM belongs to IS DISTINCT FROM or to NTH_VALUE. */
  boolean isFromOfExpression(int at) {
    int is = tokens.get(at - 2).is("NOT") ? at - 3 : at - 2;
    return (tokens.get(at - 1).is("DISTINCT") && tokens.get(is).is("IS"))
        || (tokens.get(tokens.partner(at - 1) - 1).is("NTH_VALUE")
            && (tokens.get(at + 1).is("FIRST") || tokens.get(at + 1).is("LAST"))
            && AFTER_NTH_VALUE.has(tokens.get(at + 2))
            && dialect.has(Trait.FROM_AFTER_NTH_VALUE));
  }

  /** Whether the parentheses that open here hold a query and not a join. */
  boolean startsQuery(int open) {
    if (!tokens.get(open + 1).is("(")) {
      return QUERY_STARTS.has(tokens.get(open + 1));
    }
    int after = tokens.after(open + 1);
    return (after == tokens.partner(open) || combines(after) || clause(after) != null)
        && startsQuery(open + 1);
  }

  /** Where the query opens if a WITH query's name stands here, or -1. */
  int cteBody(int name, boolean afterRecursive) {
    if (afterRecursive && tokens.get(name).is("RECURSIVE")) {
      return Math.max(cteBody(name, false), cteBody(name + 1, false));
    }
    int at = tokens.get(name + 1).is("(") ? tokens.after(name + 1) : name + 1;
    if (!tokens.get(name).isName() || !tokens.get(at++).is("AS") || !isNameList(name + 1)) {
      return -1;
    }
    at += tokens.get(at).is("NOT") ? 1 : 0;
    at += tokens.get(at).is("MATERIALIZED") ? 1 : 0;
    return tokens.get(at).is("(") ? at : -1;
  }

  /** Whether any parentheses that open here hold nothing but names and commas. */
  boolean isNameList(int open) {
    for (int at = open + 1; at < tokens.partner(open); at += 2) {
      if (!tokens.get(at).isName()
          || !(tokens.get(at + 1).is(",") || at + 1 == tokens.partner(open))) {
        return false;
      }
    }
    return true;
  }

  /** Skips the SEARCH and CYCLE clauses of a WITH query. */
  int afterCte(int from) {
    int at = from;
    while (tokens.get(at).is("SEARCH") || tokens.get(at).is("CYCLE")) {
      String last = tokens.get(at).is("SEARCH") ? "SET" : "USING";
      while (!tokens.get(at).is(last) && !tokens.get(at).is("RESTRICT")) {
        // The type of a mark may have a size, or be WITH TIME ZONE.
        boolean size =
            tokens.opens(at)
                && tokens.after(at) <= at + 5
                && tokens.get(at + 1).type() == Token.Type.NUMBER;
        boolean query = QUERY_STARTS.has(tokens.get(at)) && !tokens.are(at, "WITH", "TIME", "ZONE");
        if (at >= tokens.size() || (tokens.partner(at) != at && !size) || query) {
          return at;
        }
        at = tokens.after(at);
      }
      at += tokens.get(at).is(last) ? 2 : 1;
    }
    return at;
  }
}
