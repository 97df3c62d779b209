package io.dxtransform.syntax;

import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import org.jspecify.annotations.Nullable;

/** One expression of a select list. */
public final class SelectItem {
  /** Words that end an expression and are no alias. */
  private static final Words ENDINGS =
      new Words(
          "END NULL TRUE FALSE UNKNOWN ISNULL NOTNULL YEAR QUARTER MONTH WEEK DAY HOUR MINUTE"
              + " SECOND MICROSECOND PRECISION VARYING ZONE");

  private static final Words NULL_TESTS = new Words("ISNULL NOTNULL");

  /** Words after which a name is an operand. */
  private static final Words OPERATORS =
      new Words(
          "AND OR XOR NOT IS IN LIKE ILIKE RLIKE REGEXP BETWEEN DIV MOD COLLATE BINARY ESCAPE"
              + " INTERVAL FROM OVER ZONE TO FOR");

  private final Span span;
  private final Span expression;
  private final @Nullable Token alias;
  private final @Nullable DottedName name;
  private final boolean star;

  SelectItem(Tokens tokens, Span span) {
    this.span = span;
    int aliasTokens = aliasTokens(tokens, span);
    expression = new Span(span.from(), span.to() - aliasTokens);
    alias = aliasTokens == 0 ? null : tokens.get(span.to() - 1);
    DottedName whole = DottedName.at(tokens, span.from());
    star = whole == null ? tokens.get(span.from()).is("*") : whole.isStar();
    DottedName found = star ? whole : DottedName.column(tokens, span.from());
    name = found != null && found.span().to() == expression.to() ? found : null;
  }

  private static int aliasTokens(Tokens tokens, Span span) {
    Token last = tokens.get(span.to() - 1);
    Token before = tokens.get(span.to() - 2);
    if (span.size() > 2 && before.is("AS")) {
      return 2;
    }
    boolean followsOperand =
        before.type() == Token.Type.SYMBOL
            ? before.is(")") || before.is("]") || before.is("}")
            : !OPERATORS.has(before);
    boolean names = last.type() == Token.Type.STRING ? before.is(")") : last.isName();
    return span.size() > 1 && names && followsOperand && !endsExpression(tokens, span) ? 1 : 0;
  }

  /** After a bracket, END can only close a CASE, and a unit only an INTERVAL. */
  private static boolean endsExpression(Tokens tokens, Span span) {
    Token last = tokens.get(span.to() - 1);
    if (!ENDINGS.has(last) || !tokens.get(span.to() - 2).is(")") || NULL_TESTS.has(last)) {
      return ENDINGS.has(last);
    }
    int open = 0;
    for (int at = span.from(); at < span.to() - 1; at = tokens.after(at)) {
      Token token = tokens.get(at);
      open += token.is(last.is("END") ? "CASE" : "INTERVAL") ? 1 : 0;
      open -= last.is("END") && token.is("END") && open > 0 ? 1 : 0;
    }
    return open > 0;
  }

  public Span span() {
    return span;
  }

  public Span expression() {
    return expression;
  }

  public @Nullable Token alias() {
    return alias;
  }

  /** Whether it starts with a star, as in {@code c.*} or H2's {@code * EXCEPT (x)}. */
  public boolean isStar() {
    return star;
  }

  /** Whether it is a star with nothing after it. */
  public boolean isPlainStar() {
    return star && alias == null && (name != null || span.size() == 1);
  }

  /** The column or qualified star that is all of its expression, or null. */
  public @Nullable DottedName name() {
    return name;
  }

  /** Its alias, or else its column's name; empty if the source makes one up. */
  public String label() {
    return alias != null ? alias.value() : name != null ? name.last().value() : "";
  }

  /** Whether it is one column as it stands. */
  public boolean isColumn() {
    return name != null && !star;
  }
}
