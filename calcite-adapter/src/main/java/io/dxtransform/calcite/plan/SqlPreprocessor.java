package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Functions;
import io.dxtransform.calcite.value.Domain;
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
 * Rewrites two forms before Calcite's parser sees them. It cannot read the first, and it takes the
 * second for {@code (a + b)::int}. A subscript binds as tightly as {@code ::} should.
 *
 * <pre>
 * INTERVAL '3 days'  becomes  "AS INTERVAL"('3 days')
 * a + b::int         becomes  a + b[CAST(NULL AS int)]
 * </pre>
 */
final class SqlPreprocessor {
  private static final int MAX_DEPTH = 500;

  /** The parser's time grows with the square of the operators in one expression. */
  private static final int MAX_OPERATORS = 10_000;

  /** Calcite's trees take some hundred bytes for each character. */
  private static final long MAX_LENGTH = Runtime.getRuntime().maxMemory() / 600;

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\be'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|\"[^\"]*+\"|(?:--|//)[^\\r\\n]*+"
              + "|/\\*.*?(?:\\*/|\\z)|[(),]|(?<operator>[-+*/%|<>=]|\\b(?:not|and|or|is)\\b)"
              + "|\\binterval\\s*+(?<span>'[-+\\d\\s]++[a-z][^']*+')"
              + "|::\\s*+(?<type>\\w++(?:\\s++(?:precision|varying)\\b)?(?:\\s*+\\([\\d\\s,]*+\\))?"
              + "(?:\\s++with(?:out)?\\s++time\\s++zone)?)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private SqlPreprocessor() {}

  /** It also drops comments, and refuses what would take the parser too long or too much memory. */
  static String rewrite(String sql) throws SQLException {
    StringBuilder changed = new StringBuilder();
    int copied = 0;
    int depth = 0;
    int[] operators = new int[MAX_DEPTH + 1];
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      char first = sql.charAt(token.start());
      depth += first == '(' ? 1 : first == ')' ? -1 : 0;
      if (depth > MAX_DEPTH) {
        throw FederatedPlanner.tooComplex();
      } else if (depth >= 0 && (first == '(' || first == ',')) {
        operators[depth] = 0;
      } else if (depth >= 0 && token.start("operator") >= 0 && ++operators[depth] > MAX_OPERATORS) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "An expression has more than " + MAX_OPERATORS + " operators. Use IN for a long list.");
      }
      String replacement = replacement(sql, token);
      if (replacement != null) {
        checkLength(changed.length() + token.start() - copied);
        changed.append(sql, copied, token.start()).append(replacement);
        copied = token.end();
      }
    }
    checkLength(changed.length() + sql.length() - copied);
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
      throw SqlState.refusalByCalcite("a comment that holds another or does not end");
    }
    return " ";
  }

  private static void checkLength(int length) throws SQLException {
    if (length > MAX_LENGTH) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The statement is longer than the "
              + MAX_LENGTH
              + " characters that Calcite can plan in this heap."
              + " Shorten it, or give the JVM more memory.");
    }
  }

  /** The type in a subscript that stands for a cast. */
  static SqlNode castTarget(SqlCall item) {
    SqlNode subscript = item.operand(1);
    if (subscript.getKind() != SqlKind.CAST || !SqlUtil.isNullLiteral(subscript, true)) {
      throw UncheckedSqlException.unsupported("a subscript");
    }
    return ((SqlCall) subscript).operand(1);
  }
}
