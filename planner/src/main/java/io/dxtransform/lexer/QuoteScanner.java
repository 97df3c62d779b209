package io.dxtransform.lexer;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Strings and quoted names. */
final class QuoteScanner {
  /** A quoted token's type, the index after it, and what stands between its quotes. */
  static final class Quoted {
    final Token.Type type;
    final int end;
    final String value;

    Quoted(Token.Type type, int end, String value) {
      this.type = type;
      this.end = end;
      this.value = value;
    }
  }

  /** What a backslash does. */
  private enum Backslash {
    ESCAPES,
    PLAIN,
    AS_THE_SESSION_SAYS,
    /** The source and its driver may disagree. */
    REFUSED
  }

  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$([A-Za-z_]\\w*)?\\$");
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+(0\\p{XDigit}|10)\\p{XDigit}{4})");

  private final String sql;
  private final Dialect dialect;
  private final CommentScanner comments;
  private final boolean extendedStrings;

  QuoteScanner(String sql, Dialect dialect, CommentScanner comments) {
    this.sql = sql;
    this.dialect = dialect;
    this.comments = comments;
    this.extendedStrings = dialect.has(Trait.EXTENDED_STRINGS);
  }

  /** The quoted token that starts at an index, or null if none does. */
  @Nullable Quoted read(int at) throws SQLException {
    boolean standard = dialect.has(Trait.STANDARD_TOKENS_ONLY);
    boolean misreadsBackslash = dialect.has(Trait.BACKSLASH_MISREAD_IN_NAMES);
    boolean prefixes = sql.startsWith("'", at + 1);
    switch (sql.charAt(at)) {
      case '\'':
        return string(at, standard ? Backslash.REFUSED : Backslash.AS_THE_SESSION_SAYS);
      case '"':
        return dialect.settings().doubleQuotesMakeStrings()
            ? string(at, Backslash.AS_THE_SESSION_SAYS)
            : quoted(
                Token.Type.QUOTED_NAME,
                at,
                standard || misreadsBackslash ? Backslash.REFUSED : Backslash.PLAIN);
      case '`':
        return dialect.has(Trait.BACKTICKS) ? backticked(at) : null;
      case '$':
        return dialect.has(Trait.DOLLAR_AND_UNICODE_QUOTES) ? dollarQuoted(at) : null;
      case 'E':
      case 'e':
        return extendedStrings && prefixes ? string(at + 1, Backslash.ESCAPES) : null;
      case 'B':
      case 'b':
      case 'X':
      case 'x':
        return prefixes && !standard ? string(at + 1, Backslash.REFUSED) : null;
      case 'N':
      case 'n':
        return prefixes && !standard ? string(at + 1, Backslash.AS_THE_SESSION_SAYS) : null;
      case 'U':
      case 'u':
        boolean unicode = sql.startsWith("&'", at + 1) || sql.startsWith("&\"", at + 1);
        return unicode && dialect.has(Trait.DOLLAR_AND_UNICODE_QUOTES) ? unicode(at + 2) : null;
      default:
        return null;
    }
  }

  /** PostgreSQL lets a string go on after a line break, under the rules of its first part. */
  private Quoted string(int open, Backslash backslash) throws SQLException {
    Quoted first = quoted(Token.Type.STRING, open, backslash);
    StringBuilder value = null;
    int end = first.end;
    while (extendedStrings && continues(end)) {
      Quoted next = quoted(Token.Type.STRING, comments.skip(end), Backslash.REFUSED);
      value = (value == null ? new StringBuilder(first.value) : value).append(next.value);
      end = next.end;
    }
    return value == null ? first : new Quoted(Token.Type.STRING, end, value.toString());
  }

  private boolean continues(int end) throws SQLException {
    int next = comments.skip(end);
    return sql.startsWith("'", next)
        && StringUtils.containsAny(sql.substring(end, next), '\n', '\r');
  }

  private Quoted quoted(Token.Type type, int open, Backslash backslash) throws SQLException {
    char quote = sql.charAt(open);
    for (int at = open + 1; at < sql.length(); at++) {
      char c = sql.charAt(at);
      if (c == '\\' && escapes(backslash)) {
        at++;
      } else if (c == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote) {
        at++;
      } else if (c == quote) {
        String value = sql.substring(open + 1, at);
        String mark = String.valueOf(quote);
        return new Quoted(
            type, at + 1, value.contains(mark) ? value.replace(mark + mark, mark) : value);
      }
    }
    throw Lexer.unreadable("a string or quoted name does not end");
  }

  private boolean escapes(Backslash backslash) throws SQLException {
    if (backslash == Backslash.REFUSED) {
      throw Lexer.unreadable("databases and drivers disagree on a backslash where it has one");
    }
    return backslash == Backslash.ESCAPES
        || (backslash == Backslash.AS_THE_SESSION_SAYS && dialect.settings().backslashEscapes());
  }

  /** H2 folds the case of a name in backticks, as if it had no quotes. */
  private Quoted backticked(int open) throws SQLException {
    Quoted name = quoted(Token.Type.QUOTED_NAME, open, Backslash.REFUSED);
    return new Quoted(name.type, name.end, dialect.fold(name.value));
  }

  private @Nullable Quoted dollarQuoted(int open) throws SQLException {
    Matcher tag = DOLLAR_TAG.matcher(sql).region(open, sql.length());
    if (!tag.lookingAt() || (!extendedStrings && tag.group(1) != null)) {
      return null;
    }
    int close = sql.indexOf(tag.group(), tag.end());
    if (close < 0) {
      throw Lexer.unreadable("a string does not end");
    }
    return new Quoted(
        Token.Type.STRING, close + tag.group().length(), sql.substring(tag.end(), close));
  }

  private Quoted unicode(int open) throws SQLException {
    boolean name = sql.charAt(open) == '"';
    Quoted raw =
        name
            ? quoted(Token.Type.QUOTED_NAME, open, Backslash.PLAIN)
            : string(open, Backslash.PLAIN);
    if (sql.regionMatches(true, comments.skip(raw.end), "UESCAPE", 0, "UESCAPE".length())
        || (!name && dialect.settings().backslashEscapes())) {
      throw Lexer.unreadable("it changes what marks a Unicode escape");
    }
    StringBuilder value = new StringBuilder();
    Matcher escape = UNICODE_ESCAPE.matcher(raw.value);
    int at = 0;
    for (; escape.find(); at = escape.end()) {
      String code = escape.group(1);
      value.append(raw.value, at, escape.start());
      value.appendCodePoint(code.equals("\\") ? '\\' : Integer.parseInt(code, 16));
    }
    return new Quoted(
        raw.type, raw.end, value.append(raw.value, at, raw.value.length()).toString());
  }
}
