package io.dxtransform.stream;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.Request;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A query's LIMIT, OFFSET and FETCH, which count kept rows. */
final class Paging {
  static final long ALL = Long.MAX_VALUE;

  /** The clauses that we count by ourselves, with N for each number. */
  private static final Pattern FORMS =
      Pattern.compile(
          "(LIMIT N )?(OFFSET N (ROWS? )?)?(LIMIT N |FETCH (FIRST|NEXT) N ROWS? ONLY )?");

  private @Nullable Token limit;
  private @Nullable Token offset;

  private Paging() {}

  /** Null for a form that we leave to the source, such as WITH TIES. */
  static @Nullable Paging of(Tokens tokens, Span span, Dialect dialect) {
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
    boolean comma = form.toString().equals("LIMIT N , N ") && !dialect.has(Trait.POSTGRES_TOKENS);
    return comma || FORMS.matcher(form).matches() ? paging : null;
  }

  /** How many rows the client gets at most, under its maxRows or else its session's limit. */
  long limit(Request request, Dialect dialect) throws SQLException {
    Rewriting rewriting = dialect.rewriting();
    if (limit == null && request.maxRows() == 0 && rewriting != null) {
      return rewriting.sessionRowLimit();
    }
    return Math.min(value(limit, ALL, request), request.maxRows() > 0 ? request.maxRows() : ALL);
  }

  long offset(Request request) throws SQLException {
    return value(offset, 0, request);
  }

  private static long value(@Nullable Token token, long absent, Request request)
      throws SQLException {
    if (token == null) {
      return absent;
    }
    Object value =
        token.type() == Token.Type.NUMBER ? token.text() : request.parameters().value(token.slot());
    if (value == null) {
      return absent;
    } else if (!value.toString().matches("\\d+(\\.0*)?")) {
      throw SqlState.BAD_ARGUMENT.error(
          "LIMIT and OFFSET take a whole number that is not negative.");
    }
    return new BigDecimal(value.toString()).min(BigDecimal.valueOf(ALL)).longValue();
  }
}
