package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.PlainRegex;
import io.dxtransform.step.sql.SqlWords;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code dx_regex}: replaces every match of a Java regular expression. A value without a match may
 * hold what the expression was meant to find, in a form that its author did not foresee, so it is
 * covered whole.
 */
final class Regex extends TextStep {
  private final Pattern pattern;
  private final String replacement;
  private final @Nullable String otherwise;
  private final boolean keepsUnmatched;

  Regex(RulesNode parameter) {
    super(parameter, "paras", "otherwise", "keepUnmatched");
    List<RulesNode> paras = arguments.paras("regular expression", "replacement");
    pattern = StepArguments.regex(paras.get(0));
    replacement = paras.get(1).text();
    otherwise = parameter.has("otherwise") ? parameter.get("otherwise").text() : null;
    keepsUnmatched = parameter.flag("keepUnmatched", false);
    if (keepsUnmatched && otherwise != null) {
      throw parameter.error("give \"otherwise\" or \"keepUnmatched\", not both");
    }
    // Java checks a replacement only on a match, so try it on a pattern that always matches.
    try {
      Pattern.compile("|" + pattern.pattern()).matcher("").replaceFirst(replacement);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw paras.get(1).error("bad replacement: " + e.getMessage());
    }
  }

  @Override
  boolean mayLeaveValue() {
    return keepsUnmatched;
  }

  @Override
  long width(long input) {
    return ANY_WIDTH;
  }

  @Override
  UnaryOperator<String> function(Runnable checkRunning) {
    StoppableMatcher search = new StoppableMatcher(pattern, checkRunning);
    return text -> {
      Matcher matcher = search.on(text);
      if (!matcher.find()) {
        return unmatched(text);
      }
      @SuppressWarnings("JdkObsolete") // Java 8's Matcher takes no StringBuilder.
      StringBuffer result = new StringBuffer(text.length() + replacement.length());
      int end;
      do {
        matcher.appendReplacement(result, replacement);
        end = matcher.end();
      } while (matcher.find());
      return result.append(text.substring(end)).toString();
    };
  }

  private String unmatched(String text) {
    if (otherwise != null) {
      return otherwise;
    }
    return keepsUnmatched ? text : StringUtils.repeat('*', CodePoints.length(text));
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    SqlWords words = row.words();
    PlainRegex regex = PlainRegex.forReplacing(pattern);
    String replaced = words.replaceMatches(text, regex, sqlReplacement());
    if (keepsUnmatched) {
      return replaced;
    }
    String unmatched =
        otherwise == null
            ? words.repeat(words.text("*"), words.length(text))
            : words.text(otherwise);
    return String.format(
        "(CASE WHEN NOT %s THEN %s ELSE %s END)", words.matches(text, regex), unmatched, replaced);
  }

  /** Java's {@code $1\$} is SQL's {@code \1$}. A plain expression has at most nine groups. */
  private String sqlReplacement() throws NoSqlForm {
    StringBuilder sql = new StringBuilder();
    for (int i = 0; i < replacement.length(); i++) {
      boolean isGroup = replacement.charAt(i) == '$';
      char c = replacement.charAt(isGroup || replacement.charAt(i) == '\\' ? ++i : i);
      if (isGroup && (c < '1' || c > '9')) {
        throw new NoSqlForm("SQL's replacements name only the groups 1 to 9");
      }
      sql.append(isGroup || c == '\\' ? "\\" : "").append(c);
    }
    return sql.toString();
  }
}
