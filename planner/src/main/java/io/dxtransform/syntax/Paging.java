package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A query's LIMIT, OFFSET and FETCH, which count kept rows. */
public final class Paging {
  public static final long ALL = Long.MAX_VALUE;

  /** The clauses that we count by ourselves, with N for each number. */
  private static final Pattern FORMS =
      Pattern.compile(
          "(LIMIT N )?(OFFSET N (ROWS? )?)?(LIMIT N |FETCH (FIRST|NEXT) N ROWS? ONLY )?");

  private @Nullable Token limit;
  private @Nullable Token offset;

  private Paging() {}

  public static Paging none() {
    return new Paging();
  }

  /** Null for a form that we leave to the source, such as WITH TIES. */
  public static @Nullable Paging of(Tokens tokens, Span span, Dialect dialect) {
    Paging paging = new Paging();
    StringBuilder form = new StringBuilder();
    for (int at = span.from(); at < span.to(); at++) {
      Token token = tokens.get(at);
      boolean number =
          token.type() == Token.Type.PARAMETER
              || (token.type() == Token.Type.NUMBER && StringUtils.isNumeric(token.text()));
      form.append(number ? "N" : token.keyword()).append(' ');
      if (number && (tokens.get(at - 1).is("OFFSET") || tokens.get(at + 1).is(","))) {
        paging.offset = token;
      } else if (number && paging.limit != null) {
        return null;
      } else if (number) {
        paging.limit = token;
      }
    }
    boolean comma = form.toString().equals("LIMIT N , N ") && dialect.has(Trait.LIMIT_WITH_COMMA);
    return comma || FORMS.matcher(form).matches() ? paging : null;
  }

  public boolean hasLimit() {
    return limit != null;
  }

  public boolean hasParameters() {
    return (limit != null && limit.slot() != 0) || (offset != null && offset.slot() != 0);
  }

  /** Gives the value that is bound to the parameter of a number. */
  public interface Values {
    @Nullable Object value(int number) throws SQLException;
  }

  public long limit(Values parameters) throws SQLException {
    return value(limit, ALL, parameters);
  }

  public long offset(Values parameters) throws SQLException {
    return value(offset, 0, parameters);
  }

  private static long value(@Nullable Token token, long absent, Values parameters)
      throws SQLException {
    if (token == null) {
      return absent;
    }
    Object value =
        token.type() == Token.Type.NUMBER ? token.text() : parameters.value(token.slot());
    if (value == null) {
      return absent;
    } else if (!value.toString().matches("\\d+(\\.0*)?")) {
      throw SqlState.BAD_ARGUMENT.error(
          "LIMIT and OFFSET take a whole number that is not negative.");
    }
    return new BigDecimal(value.toString()).min(BigDecimal.valueOf(ALL)).longValue();
  }
}
