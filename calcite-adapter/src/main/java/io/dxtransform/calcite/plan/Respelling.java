package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Functions;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.QueryError;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.jspecify.annotations.Nullable;

/**
 * Respells two forms for Calcite's parser. It cannot read {@code INTERVAL '3 days'}, which becomes
 * a cast. It takes {@code a + b::int} for {@code (a + b)::int}, so {@code ::int} becomes the
 * subscript {@code [CAST(NULL AS int)]}, which binds as tightly as it should.
 */
final class Respelling {
  private static final int DEEPEST = 500;

  /** The parser's time grows with the square of the operators in one expression. */
  private static final int MOST_OPERATORS = 10_000;

  /** Calcite's trees take some hundred bytes for each character. */
  private static final long LONGEST = Runtime.getRuntime().maxMemory() / 600;

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\be'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|\"[^\"]*+\"|(?:--|//)[^\\r\\n]*+"
              + "|/\\*.*?(?:\\*/|\\z)|[(),]|(?<operator>[-+*/%|<>=]|\\b(?:not|and|or|is)\\b)"
              + "|\\binterval\\s*+(?<span>'[-+\\d\\s]++[a-z][^']*+')"
              + "|::\\s*+(?<type>\\w++(?:\\s++(?:precision|varying)\\b)?(?:\\s*+\\([\\d\\s,]*+\\))?"
              + "(?:\\s++with(?:out)?\\s++time\\s++zone)?)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private Respelling() {}

  /** It also drops comments, and refuses what would take the parser too long or too much memory. */
  static String of(String sql) throws SQLException {
    StringBuilder changed = new StringBuilder();
    int copied = 0;
    int depth = 0;
    int[] operators = new int[DEEPEST + 1];
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      char first = sql.charAt(token.start());
      depth += first == '(' ? 1 : first == ')' ? -1 : 0;
      if (depth > DEEPEST) {
        throw FederatedPlanner.tooComplex();
      } else if (depth >= 0 && (first == '(' || first == ',')) {
        operators[depth] = 0;
      } else if (depth >= 0
          && token.start("operator") >= 0
          && ++operators[depth] > MOST_OPERATORS) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "An expression has more than "
                + MOST_OPERATORS
                + " operators. Use IN for a long list.");
      }
      String replacement = replacement(sql, token);
      if (replacement != null) {
        requireRoom(changed.length() + token.start() - copied);
        changed.append(sql, copied, token.start()).append(replacement);
        copied = token.end();
      }
    }
    requireRoom(changed.length() + sql.length() - copied);
    return changed.append(sql, copied, sql.length()).toString();
  }

  private static @Nullable String replacement(String sql, Matcher token) throws SQLException {
    String span = token.group("span");
    String type = token.group("type");
    if (span != null) {
      return '"' + Functions.castTo(Domain.INTERVAL) + "\"(" + span + ")";
    } else if (type != null) {
      return "[CAST(NULL AS " + type.replaceAll("(?i)^interval$", "\"$0\"") + ")]";
    } else if (!sql.startsWith("/*", token.start())) {
      return sql.startsWith("--", token.start()) || sql.startsWith("//", token.start())
          ? " "
          : null;
    }
    int inner = sql.indexOf("/*", token.start() + 2);
    if (sql.indexOf("*/", token.start() + 2) < 0 || (inner >= 0 && inner < token.end() - 1)) {
      throw QueryError.unsupported("a comment that holds another or does not end");
    }
    return " ";
  }

  private static void requireRoom(int length) throws SQLException {
    if (length > LONGEST) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The statement is longer than the "
              + LONGEST
              + " characters that Calcite can plan in this heap."
              + " Shorten it, or give the JVM more memory.");
    }
  }

  /** The type in a subscript that stands for a cast. */
  static SqlNode castTarget(SqlCall item) {
    SqlNode subscript = item.operand(1);
    if (subscript.getKind() != SqlKind.CAST || !SqlUtil.isNullLiteral(subscript, true)) {
      throw Unchecked.unsupported("a subscript");
    }
    return ((SqlCall) subscript).operand(1);
  }
}
