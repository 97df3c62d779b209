package io.dxtransform.plan.reduction;

import io.dxtransform.lexer.Token;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A literal or a parameter in a condition, whose value each execution may give anew. */
public final class ConstantToken {
  /** What a backslash means depends on the session. */
  private static final Pattern STRING = Pattern.compile("'(?:[^'\\\\]++|'')*+'");

  /** With an exponent, MySQL reads a float. */
  private static final Pattern NUMBER = Pattern.compile("\\d{1,40}(\\.\\d{1,40})?");

  private final Token token;
  private final boolean negative;

  /** Only a number can be negative. */
  public ConstantToken(Token token, boolean negative) {
    this.token = token;
    this.negative = negative;
  }

  /** The constant as a cell of a column; null if we cannot tell how the source compares them. */
  @Nullable String cell(CellOrder order, BoundValues values) throws SQLException {
    Object value = token.type() == Token.Type.PARAMETER ? parameter(values) : literal(values);
    return value == null ? null : order.constant(value);
  }

  private @Nullable Object parameter(BoundValues values) throws SQLException {
    Object value = values.parameter(token.slot());
    return value instanceof Integer || value instanceof Long || value instanceof Short
        ? BigDecimal.valueOf(((Number) value).longValue())
        : value;
  }

  private @Nullable Object literal(BoundValues values) {
    String typed = token.slot() == 0 ? token.text() : values.literal(token.slot());
    if (STRING.matcher(typed).matches()) {
      return typed.substring(1, typed.length() - 1).replace("''", "'");
    }
    return NUMBER.matcher(typed).matches() ? new BigDecimal((negative ? "-" : "") + typed) : null;
  }
}
