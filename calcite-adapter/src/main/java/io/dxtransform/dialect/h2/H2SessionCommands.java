package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.SessionCommands;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The session commands that pass. */
final class H2SessionCommands implements SessionCommands {
  private static final Pattern SESSION_SETTING =
      Pattern.compile(
          "@.*|schema|schema_search_path|search_path|catalog|time|autocommit|session|transaction"
              + "|query_timeout|lock_timeout|lazy_query_execution|statement_timeout");

  @Override
  public @Nullable String forbids(List<String> words) {
    boolean harmless =
        words.get(0).matches("show|use")
            || (words.get(0).equals("set")
                && words.size() > 1
                && SESSION_SETTING.matcher(words.get(1)).matches());
    return harmless ? null : "it changes the whole database, or how it reads SQL text";
  }
}
