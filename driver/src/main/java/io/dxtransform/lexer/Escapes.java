package io.dxtransform.lexer;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns JDBC escapes into plain SQL, so that the real driver cannot make text that we did not read.
 * Only functions stay, since each driver has its own names for them.
 */
final class Escapes {
  private static final Words UNWRAPPED = new Words("ESCAPE LIMIT CALL");

  private Escapes() {}

  static List<Token> translate(Tokens tokens) throws SQLException {
    List<Token> plain = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean function = tokens.get(Math.min(i, tokens.partner(i)) + 1).is("FN");
      if (token.is("{") && function) {
        requireFunction(tokens, i);
        plain.add(spaced(token));
        plain.add(tokens.get(++i).withLead(""));
      } else if (token.is("{")) {
        Token keyword = translate(tokens.get(++i));
        if (keyword != null) {
          plain.add(keyword.withLead(spaced(token).lead()));
        }
      } else if (!token.is("}") || function) {
        boolean joins = tokens.get(i - 1).is("}") || tokens.get(i - 2).is("{");
        plain.add(joins ? spaced(token) : token);
      }
    }
    return plain;
  }

  private static Token spaced(Token token) {
    return token.lead().isEmpty() ? token.withLead(" ") : token;
  }

  private static @Nullable Token translate(Token keyword) throws SQLException {
    switch (keyword.keyword()) {
      case "D":
        return Token.word("", "DATE");
      case "T":
        return Token.word("", "TIME");
      case "TS":
        return Token.word("", "TIMESTAMP");
      case "OJ":
        return null;
      default:
        if (!UNWRAPPED.has(keyword)) {
          throw Lexer.unreadable(
              "it has a JDBC escape other than fn, d, t, ts, oj, escape, limit or call");
        }
        return keyword;
    }
  }

  private static void requireFunction(Tokens tokens, int open) throws SQLException {
    int close = tokens.partner(open);
    int end = tokens.get(open + 3).is("(") ? tokens.after(open + 3) : open + 3;
    if (tokens.get(open + 2).type() != Token.Type.WORD
        || end != close
        || tokens.get(open - 1).is(".")
        || tokens.get(close + 1).is("(")
        || tokens.get(close + 1).is(".")) {
      throw Lexer.unreadable("a {fn} escape holds something other than one call");
    }
  }
}
