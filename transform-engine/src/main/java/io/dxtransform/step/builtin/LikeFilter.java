package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepWorker;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.PlainRegex;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * {@code dx_filter} with {@code like} or {@code not like}, which take a Java regular expression.
 */
final class LikeFilter implements Step {
  private static final Pattern FLAGS = Pattern.compile("^\\(\\?[a-zA-Z]+\\)");

  /** A % at the start, or one at the end that no backslash escapes. */
  private static final Pattern BARE_PERCENT = Pattern.compile("^%|(?<!\\\\)(\\\\\\\\)*%\\z");

  private final int field;
  private final Pattern pattern;
  private final boolean dropsMatches;

  LikeFilter(int field, Pattern pattern, boolean dropsMatches) {
    this.field = field;
    this.pattern = pattern;
    this.dropsMatches = dropsMatches;
  }

  /**
   * Fails on a pattern of SQL's, such as {@code del%}, which would match none of the rows meant.
   */
  static Pattern pattern(RulesNode place) {
    String text = place.text();
    String body = FLAGS.matcher(text).replaceFirst("");
    if (BARE_PERCENT.matcher(body).find()) {
      throw place.error(
          String.format(
              "like takes a Java regular expression, in which %% is no wildcard. For SQL's pattern"
                  + " \"%s\" write \"%s\". For a percent sign write [%%]",
              body, StringUtils.removeEnd(text, body) + regexFor(body)));
    }
    return StepArguments.regex(place);
  }

  private static String regexFor(String sqlPattern) {
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < sqlPattern.length(); i++) {
      char c = sqlPattern.charAt(i);
      if (c == '%' || c == '_') {
        regex.append(c == '%' ? ".*" : ".");
      } else {
        c = c == '\\' && i + 1 < sqlPattern.length() ? sqlPattern.charAt(++i) : c;
        regex.append("\\.*+?^$|()[]{}%".indexOf(c) < 0 ? "" : "\\").append(c);
      }
    }
    return regex.toString();
  }

  @Override
  public StepEffects effects() {
    return StepEffects.filtering(field);
  }

  @Override
  public StepWorker open(Row opened) {
    StoppableMatcher search = new StoppableMatcher(pattern, opened::checkRunning);
    return row -> {
      String text = row.get(field).asString();
      return dropsMatches != (text != null && search.on(text).matches());
    };
  }

  @Override
  public void sql(SqlRow row) throws NoSqlForm {
    String text = row.text(field);
    StringJoiner matches = new StringJoiner(" OR ", "(" + text + " IS NOT NULL AND (", "))");
    for (PlainRegex alternative : PlainRegex.forWholeText(pattern)) {
      matches.add(row.words().matches(text, alternative));
    }
    row.dropIf(dropsMatches ? matches.toString() : "(NOT " + matches + ")");
  }
}
