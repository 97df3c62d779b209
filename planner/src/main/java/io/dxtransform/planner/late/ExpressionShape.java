package io.dxtransform.planner.late;

import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * An expression with {@code c} for each column and {@code n} for each number or parameter, for
 * matching with a pattern: {@code count(distinct o.email) > 1} is {@code COUNT ( DISTINCT c ) > n}.
 */
final class ExpressionShape {
  /** PostgreSQL prints a view's varchar columns as {@code (email)::text}. */
  private static final String COLUMN = "(\\( )*c( \\))*( :: TEXT)?";

  static final Pattern EQUALITY = Pattern.compile(COLUMN + " = " + COLUMN);
  static final Pattern NULL_TEST = Pattern.compile(COLUMN + " IS( NOT)? NULL");
  static final Pattern AGGREGATE =
      Pattern.compile("COUNT \\( (\\*|n|(DISTINCT )?c) \\)|(SUM|AVG|MIN|MAX) \\( c \\)");

  /** No pattern matches more tokens than this. */
  private static final int LONGEST = 40;

  final Span span;
  final List<TracedColumn> columns = new ArrayList<>();

  /** Where each of the columns stands. */
  final List<Span> places = new ArrayList<>();

  private final String text;

  ExpressionShape(Tokens tokens, Lineage lineage, Block block, Span span) {
    this.span = span;
    StringJoiner words = new StringJoiner(" ");
    for (int at = span.from(); at < span.to() && span.size() <= LONGEST; at++) {
      Token token = tokens.get(at);
      DottedName name = tokens.get(at - 1).is("::") ? null : DottedName.column(tokens, at);
      TracedColumn column = name == null ? null : lineage.resolve(block, name);
      if (name != null && column != null) {
        words.add("c");
        columns.add(column);
        places.add(name.span());
        at = name.span().to() - 1;
      } else if (token.type() == Token.Type.NUMBER || token.type() == Token.Type.PARAMETER) {
        words.add("n");
      } else {
        words.add(token.keyword().isEmpty() ? "?" : token.keyword());
      }
    }
    text = words.toString();
  }

  boolean is(Pattern pattern) {
    return pattern.matcher(text).matches();
  }

  boolean hasCast() {
    return text.contains("::");
  }

  boolean startsWith(String words) {
    return text.startsWith(words);
  }
}
