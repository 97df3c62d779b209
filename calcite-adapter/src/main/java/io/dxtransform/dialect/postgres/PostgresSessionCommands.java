package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.SessionCommands;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The session commands that pass. */
final class PostgresSessionCommands implements SessionCommands {
  private static final Pattern TELLING =
      Pattern.compile(
          "debug_print_.*|auto_explain.*|log_(parser|planner|executor|statement)_stats"
              + "|log_parameter_max_length.*");

  @Override
  public @Nullable String forbids(List<String> words) {
    if (words.get(0).equals("show")) {
      return null;
    }
    String last = words.get(words.size() - 1);
    for (String word : words) {
      if (word.endsWith("transaction_read_only") && !last.matches("on|true|yes|1")) {
        return LIFTS_READ_ONLY;
      } else if (word.matches("client_encoding|names") && !last.matches("utf-?8|unicode")) {
        return CHANGES_LEXING;
      } else if (word.equals("extra_float_digits")
          && !(last.matches("[1-3]") && !words.contains("-"))) {
        return "it would change the values that the steps see";
      } else if (TELLING.matcher(word).matches()) {
        return "it would show the source's plans";
      }
    }
    return null;
  }
}
