package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One entry of {@code changes.txt}, with the lines that hold for one database. */
record Change(String name, List<Line> lines) {
  record Line(String keyword, String text) {}

  static List<Change> of(Engine engine) throws IOException {
    List<Change> changes = new ArrayList<>();
    List<Line> lines = new ArrayList<>();
    for (String line : Resources.lines("changes.txt")) {
      String[] words = (line.strip() + " ").split(" ", 2);
      String[] keyword = words[0].split(":");
      if (!line.startsWith(" ")) {
        lines = new ArrayList<>();
        if (Resources.names(words[0], engine)) {
          changes.add(new Change(words[1].strip(), lines));
        }
      } else if (keyword.length == 1 || Resources.names(keyword[1], engine)) {
        lines.add(new Line(keyword[0], words[1].strip()));
      }
    }
    return changes;
  }

  /** This change with a number in its names, which no earlier change has used. */
  Change numbered(int number) {
    return new Change(
        name,
        lines.stream()
            .map(line -> new Line(line.keyword, line.text.replace("#", "_" + number)))
            .toList());
  }

  List<String> all(String keyword) {
    return lines.stream().filter(line -> line.keyword.equals(keyword)).map(Line::text).toList();
  }

  boolean is(String keyword) {
    return !all(keyword).isEmpty();
  }

  boolean makesViewOrRoutine() {
    return lines.stream().anyMatch(line -> line.text.matches("create.* (view|function) .*"));
  }
}
