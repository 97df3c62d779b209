package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Functions;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.Failure;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;

/**
 * Respells two forms for Calcite's parser. It cannot read {@code INTERVAL '3 days'}, which becomes
 * a cast. It takes {@code a + b::int} for {@code (a + b)::int}, so {@code ::int} becomes the
 * subscript {@code [CAST(NULL AS int)]}, which binds as tightly as it should.
 */
final class Respelling {
  private static final int DEEPEST = 500;
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\be'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|\"[^\"]*+\"|(?:--|//)[^\\r\\n]*+"
              + "|/\\*.*?(?:\\*/|\\z)|[()]"
              + "|\\binterval\\s*+(?<span>'[-+\\d\\s]++[a-z][^']*+')"
              + "|::\\s*+(?<type>\\w++(?:\\s++(?:precision|varying)\\b)?(?:\\s*+\\([\\d\\s,]*+\\))?"
              + "(?:\\s++with(?:out)?\\s++time\\s++zone)?)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private Respelling() {}

  /** It also refuses deep nesting, on which the parser would take long. */
  static String of(String sql) throws SQLException {
    StringBuilder changed = new StringBuilder();
    int copied = 0;
    int depth = 0;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      char first = sql.charAt(token.start());
      depth += first == '(' ? 1 : first == ')' ? -1 : 0;
      if (depth > DEEPEST) {
        throw Planner.tooComplex();
      } else if (first == '/' && token.group().matches("(?s)/\\*.*/\\*.+")) {
        throw Failure.unsupported("a comment inside a comment");
      }
      String span = token.group("span");
      String type = token.group("type");
      if (span != null || type != null) {
        changed.append(sql, copied, token.start());
        copied = token.end();
        if (span != null) {
          changed.append('"' + Functions.castTo(Domain.INTERVAL) + "\"(" + span + ")");
        } else {
          changed.append("[CAST(NULL AS " + type.replaceAll("(?i)^interval$", "\"$0\"") + ")]");
        }
      }
    }
    return changed.append(sql, copied, sql.length()).toString();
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
