package io.dxtransform.planner;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SessionSettings;
import io.dxtransform.dialect.generic.GenericDialect;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Token;
import java.sql.SQLException;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A statement's text as the audit log may hold it.
 *
 * <pre>
 * SELECT id FROM t WHERE name = 'Ann' AND age &gt; 30 -- asked by Bob
 * SELECT id FROM t WHERE name = ? AND age &gt; ?
 * </pre>
 */
public final class Redaction {
  /** Text up to the first character that could start a literal or a comment. */
  private static final Pattern PLAIN_START = Pattern.compile("[\\p{L}_\\s,.()*=<>]*");

  private static final int LONGEST_UNREAD = 1000;

  private static final Dialect STANDARD =
      new GenericDialect(
          new SessionSettings() {
            @Override
            public String currentSchema() {
              return "";
            }

            @Override
            public TimeZone zone() {
              return TimeZone.getDefault();
            }
          },
          "\"");

  private Redaction() {}

  /** For a statement that Calcite reads. */
  public static String ofStandard(String sql) {
    return of(sql, STANDARD);
  }

  /** Text that cannot be read is cut off before anything that could be a value. */
  public static String of(String sql, Dialect dialect) {
    try {
      StringBuilder text = new StringBuilder();
      for (Token token : Lexer.read(sql, dialect)) {
        boolean literal = token.type() == Token.Type.STRING || token.type() == Token.Type.NUMBER;
        text.append(token.lead().isEmpty() ? "" : " ").append(literal ? "?" : token.text());
      }
      return text.toString().trim();
    } catch (SQLException e) {
      Matcher start = PLAIN_START.matcher(StringUtils.left(sql, LONGEST_UNREAD));
      return (start.lookingAt() ? start.group() : "") + "...";
    }
  }
}
