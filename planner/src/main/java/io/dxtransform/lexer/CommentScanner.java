package io.dxtransform.lexer;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The space and comments between tokens. */
final class CommentScanner {
  private static final Pattern MISREAD_BY_DRIVERS = Pattern.compile("[?'\"`{}\\\\\r]");

  private final String sql;
  private final Dialect dialect;
  private final boolean hashComments;

  CommentScanner(String sql, Dialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    this.hashComments = dialect.has(Trait.HASH_COMMENTS);
  }

  /** Where the next token starts. */
  int skip(int from) throws SQLException {
    int at = from;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f') {
        at++;
      } else if (startsLineComment(at, c)) {
        at = lineEnd(at);
      } else if (c == '/' && sql.startsWith("/*", at)) {
        at = blockEnd(at);
      } else {
        break;
      }
    }
    return at;
  }

  /**
   * The space and comments between two tokens, as they will be sent. MySQL's drivers find
   * parameters with a lexer of their own, so characters that could mislead it become spaces.
   */
  String text(int from, int to) {
    if (to - from == 1 && sql.charAt(from) == ' ') {
      return " ";
    }
    String gap = sql.substring(from, to);
    return hashComments && !StringUtils.isBlank(gap)
        ? MISREAD_BY_DRIVERS.matcher(gap).replaceAll(" ")
        : gap;
  }

  private boolean startsLineComment(int at, char c) {
    if (c == '-' && sql.startsWith("--", at)) {
      return !hashComments
          || at + 2 == sql.length()
          || sql.charAt(at + 2) <= ' '
          || sql.charAt(at + 2) == 127;
    }
    return (c == '#' && hashComments)
        || (c == '/' && sql.startsWith("//", at) && dialect.has(Trait.SLASH_COMMENTS));
  }

  private int lineEnd(int from) throws SQLException {
    int at = from;
    while (at < sql.length()
        && sql.charAt(at) != '\n'
        && (hashComments || sql.charAt(at) != '\r')) {
      at++;
    }
    boolean loneReturn = sql.startsWith("\r", at) && !sql.startsWith("\r\n", at);
    if (loneReturn && dialect.has(Trait.STANDARD_TOKENS_ONLY)) {
      throw Lexer.unreadable("a carriage return ends a comment");
    }
    return at;
  }

  private int blockEnd(int from) throws SQLException {
    if (dialect.has(Trait.EXECUTABLE_COMMENTS)
        && (sql.startsWith("/*!", from) || sql.startsWith("/*M!", from))) {
      throw Lexer.unreadable("the server runs what a /*! comment holds");
    }
    int depth = 0;
    int at = from;
    do {
      if (at >= sql.length()) {
        throw Lexer.unreadable("a comment does not end");
      } else if (sql.startsWith("/*", at)) {
        if (sql.startsWith("/*/", at) || (depth > 0 && !dialect.has(Trait.NESTED_COMMENTS))) {
          throw Lexer.unreadable("databases and drivers disagree on where its comment ends");
        }
        depth++;
        at += 2;
      } else if (sql.startsWith("*/", at)) {
        depth--;
        at += 2;
      } else {
        at++;
      }
    } while (depth > 0);
    if (hashComments
        && sql.startsWith("/*+", from)
        && sql.substring(from, at).matches("(?is).*SET_VAR.*")) {
      throw Lexer.unreadable("a hint changes the session's settings");
    }
    return at;
  }
}
