package io.dxtransform.lexer;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns JDBC escapes into plain SQL, as {@code {limit 5}} into {@code limit 5}, so that the real
 * driver cannot make text that we did not read. Only functions, dates and times stay, since each
 * driver has its own SQL for them.
 */
final class Escapes {
  private static final Words KEPT = new Words("FN D T TS");
  private static final Words UNWRAPPED = new Words("ESCAPE LIMIT CALL");

  private Escapes() {}

  static List<Token> translate(Tokens tokens) throws SQLException {
    List<Token> plain = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean kept = KEPT.has(tokens.get(Math.min(i, tokens.partner(i)) + 1));
      if (token.is("{") && kept) {
        requireOneValue(tokens, i);
        plain.add(tokens.get(i - 1).keyword().matches("[(,]") ? token : spaced(token));
        plain.add(tokens.get(++i).withLead(""));
      } else if (token.is("{")) {
        Token keyword = tokens.get(++i);
        if (UNWRAPPED.has(keyword)) {
          plain.add(keyword.withLead(spaced(token).lead()));
        } else if (!keyword.is("OJ")) {
          throw Lexer.unreadable(
              "it has a JDBC escape other than fn, d, t, ts, oj, escape, limit or call");
        }
      } else if (!token.is("}") || kept) {
        boolean joins = tokens.get(i - 1).is("}") || tokens.get(i - 2).is("{");
        plain.add(joins && !token.keyword().matches("[),}]") ? spaced(token) : token);
      }
    }
    return plain;
  }

  private static Token spaced(Token token) {
    return token.lead().isEmpty() ? token.withLead(" ") : token;
  }

  private static void requireOneValue(Tokens tokens, int open) throws SQLException {
    int close = tokens.partner(open);
    int end = tokens.get(open + 3).is("(") ? tokens.after(open + 3) : open + 3;
    Token first = tokens.get(open + 2);
    boolean starts =
        tokens.get(open + 1).is("FN")
            ? first.type() == Token.Type.WORD
            : first.text().matches("'[-+0-9:. ]*'") && end == open + 3;
    if (!starts
        || end != close
        || tokens.get(open - 1).is(".")
        || tokens.get(close + 1).is("(")
        || tokens.get(close + 1).is(".")) {
      throw Lexer.unreadable("a JDBC escape holds something other than one call, date or time");
    }
  }
}
