package io.dxtransform.rules;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The pages that describe the engine. */
final class Manual {
  private Manual() {}

  static String text() throws IOException {
    StringBuilder text = new StringBuilder();
    for (String page : List.of("rules", "steps", "scripts", "plugins", "dirty-rows")) {
      text.append(Files.readString(Path.of("../docs", page + ".md")));
    }
    return text.toString();
  }

  /** The code blocks in a language: group 1 is the code, and group 2 the table below it, if any. */
  static List<MatchResult> blocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\n([^`]*)```\n\n?((?:\\|.*\n)*)")
        .matcher(text())
        .results()
        .toList();
  }

  static boolean isSteps(MatchResult block) {
    return block.group(1).startsWith("{\"name\"");
  }
}
