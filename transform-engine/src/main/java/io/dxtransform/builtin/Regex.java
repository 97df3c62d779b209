package io.dxtransform.builtin;

import io.dxtransform.config.Node;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.step.SqlRow;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code dx_regex}: replaces every match of a Java regular expression. */
final class Regex extends TextStep {
  private final Pattern pattern;
  private final String replacement;
  private final @Nullable String otherwise;

  Regex(Node parameter) {
    this(parameter, new Arguments(parameter, "paras", "otherwise"));
  }

  private Regex(Node parameter, Arguments arguments) {
    super(arguments);
    List<Node> paras = arguments.paras("regular expression", "replacement");
    pattern = Arguments.regex(paras.get(0));
    replacement = paras.get(1).text();
    otherwise = parameter.has("otherwise") ? parameter.get("otherwise").text() : null;
    // Java checks a replacement only on a match, so this pattern has the same groups and matches.
    try {
      Pattern.compile("|" + pattern.pattern()).matcher("").replaceFirst(replacement);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw paras.get(1).error("bad replacement: " + e.getMessage());
    }
  }

  @Override
  long width(long input) {
    return ANY_WIDTH;
  }

  @Override
  UnaryOperator<String> function() {
    Matcher matcher = pattern.matcher("");
    return text ->
        otherwise != null && !matcher.reset(text).find()
            ? otherwise
            : matcher.reset(text).replaceAll(replacement);
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    throw new NoSqlForm("the source's regular expressions are not Java's");
  }
}
