package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.SessionCommands;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The session commands that pass. */
final class MysqlSessionCommands implements SessionCommands {
  private static final Pattern OTHER_SESSIONS =
      Pattern.compile("processlist|engine|binlog|relaylog|explain|analyze|profiles?|slave|replica");
  private static final Pattern SERVER_WIDE =
      Pattern.compile("(@@)?(global|persist|persist_only)(\\..*)?|password|statement");

  @Override
  public @Nullable String forbids(List<String> words) {
    if (words.get(0).equals("show")) {
      boolean others =
          words.subList(1, Math.min(3, words.size())).stream()
              .anyMatch(word -> OTHER_SESSIONS.matcher(word).matches());
      return others && !words.contains("from")
          ? "it shows other sessions' statements or data"
          : null;
    }
    if (!words.get(0).matches("set|use")) {
      return "it is not about this session alone";
    }
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i);
      boolean target = i == 1 || words.get(i - 1).equals(",");
      String value = String.join("", words.subList(i + 1, Math.min(i + 4, words.size())));
      if (words.get(0).equals("set") && target && SERVER_WIDE.matcher(word).matches()) {
        return "it is not about this session alone";
      } else if (word.matches(".*(tx|transaction)_read_only")
          && !value.matches("=(1|on|true)(,.*)?")) {
        return LIFTS_READ_ONLY;
      } else if (word.matches(
              ".*character_set_(client|connection|results)|.*collation_connection|names|charset|character")
          && !value.matches("(=|set)?(utf8\\w*|null)(,.*|collate.*)?")) {
        return CHANGES_LEXING;
      } else if (word.matches(".*(sql_select_limit|system_versioning_asof)")) {
        return "it would cut short or shift the driver's own reads";
      }
    }
    return null;
  }
}
