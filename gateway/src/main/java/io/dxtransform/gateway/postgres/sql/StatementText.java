package io.dxtransform.gateway.postgres.sql;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * One statement out of the text that a client sent.
 *
 * @param offset the characters that come before it there, for an error's position
 * @param parameters the highest number of a parameter in it
 */
public record StatementText(String sql, Tokens tokens, int offset, int parameters) {
  /** A client's text, cut at its semicolons. Empty statements are left out. */
  public static List<StatementText> split(String sql, Dialect dialect) throws SQLException {
    Tokens tokens = new Tokens(Lexer.read(sql, dialect, ParameterStyle.NUMBERED));
    List<StatementText> statements = new ArrayList<>(1);
    int offset = 0;
    int counted = 0;
    for (Span span : tokens.split(tokens.all(), ";")) {
      if (!span.isEmpty()) {
        offset += length(tokens.slice(counted, span.from()));
        counted = span.from();
        statements.add(of(tokens.slice(span), offset));
      }
    }
    return statements;
  }

  /** A statement that we made of a client's. Its errors have no position. */
  public static StatementText own(String sql, Dialect dialect) throws SQLException {
    return of(Lexer.read(sql, dialect, ParameterStyle.NUMBERED), -1);
  }

  /** The same text as the source would read it now. It fails unless that is still one statement. */
  public StatementText again(Dialect dialect) throws SQLException {
    List<StatementText> now = split(sql, dialect);
    if (now.size() != 1) {
      throw SqlState.refusal(
          "the statement", "a setting has changed how its text is read", "Send it again");
    }
    return new StatementText(now.get(0).sql, now.get(0).tokens, offset, now.get(0).parameters);
  }

  /** The statement that stands inside this one. */
  StatementText part(int from, int to) throws SQLException {
    return of(tokens.slice(from, to), offset + length(tokens.slice(0, from)));
  }

  private static StatementText of(List<Token> tokens, int offset) throws SQLException {
    int parameters = 0;
    for (Token token : tokens) {
      parameters = Math.max(parameters, token.slot());
    }
    return new StatementText(write(tokens), new Tokens(tokens), offset, parameters);
  }

  /** Tokens as they were typed. */
  public static String write(List<Token> tokens) {
    StringBuilder text = new StringBuilder(8 * tokens.size());
    for (Token token : tokens) {
      text.append(token.lead()).append(token.text());
    }
    return text.toString();
  }

  private static int length(List<Token> tokens) {
    String text = write(tokens);
    return text.codePointCount(0, text.length());
  }
}
