package io.dxtransform.cli.draft;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.coverage.QualifiedColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps that were chosen for each column, and their text as a rules file for a person to edit.
 */
public final class RulesDraft {
  public static final String KEY_VARIABLE = "MASK_KEY";

  private static final int NAMES_WIDTH = 80;

  private final Schema schema;
  private final Map<Name, Map<String, List<DraftStep>>> steps = new HashMap<>();
  private final Map<QualifiedColumn, String> reasons = new HashMap<>();
  private final Map<QualifiedColumn, String> warnings = new LinkedHashMap<>();

  RulesDraft(Schema schema) {
    this.schema = schema;
  }

  Map<String, List<DraftStep>> stepsOf(Name table) {
    return steps.computeIfAbsent(table, name -> new HashMap<>());
  }

  void put(QualifiedColumn column, List<DraftStep> chosen) {
    stepsOf(column.table).put(column.column, chosen);
  }

  void explain(QualifiedColumn column, String reason) {
    reasons.put(column, reason);
  }

  void warn(QualifiedColumn column, String warning) {
    warnings.merge(column, warning + ".", (first, second) -> first + " " + second);
  }

  /** For each column whose steps may not do, what is wrong. */
  public Map<QualifiedColumn, String> warnings() {
    return warnings;
  }

  public boolean needsKey() {
    return stepsOnly().contains('"' + DraftStep.KEY);
  }

  /** Rules for all the tables. Nothing is shown of those whose values could not be judged. */
  public String whole(Set<Name> unread) {
    List<String> entries = new ArrayList<>();
    for (Relation table : schema.tables()) {
      List<String> shown = Schema.columns(table);
      shown.removeAll(schema.inherited(table));
      if (!shown.isEmpty()) {
        shown.removeAll(stepsOf(table.name()).keySet());
        String show =
            unread.contains(table.name())
                ? "      // It could not be read, so no column is known to be harmless.\n      \"show\": []"
                : "      \"show\": " + wrapped(shown);
        entries.add(entry(table, show));
      }
    }
    for (Name sequence : schema.sequences) {
      // A dump reads each. The rules' keys are checked against tables alone, so these are optional.
      entries.add(
          "    "
              + DraftStep.literal(sequence.toString())
              + ": {\"show\": [\"*\"], \"optional\": true}");
    }
    return file("  \"denyByDefault\": true,\n", entries);
  }

  /** The steps alone, to be merged into rules that exist. */
  public String stepsOnly() {
    return file(
        "",
        schema.tables().stream()
            .filter(table -> !stepsOf(table.name()).isEmpty())
            .map(table -> entry(table, ""))
            .collect(Collectors.toList()));
  }

  private static String file(String settings, List<String> entries) {
    return "// A draft by dxtransform scan, which guesses. Review it before you rely on it.\n{\n"
        + settings
        + "  \"tables\": {\n"
        + String.join(",\n", entries)
        + "\n  }\n}";
  }

  private String entry(Relation table, String show) {
    StringJoiner chain =
        new StringJoiner(",\n", "      \"transformer\": [\n", "\n      ]").setEmptyValue("");
    for (String name : Schema.columns(table)) {
      QualifiedColumn column = new QualifiedColumn(table.name(), name);
      String comments = comment(reasons.get(column)) + comment(warnings.get(column));
      for (DraftStep step : stepsOf(table.name()).getOrDefault(name, Collections.emptyList())) {
        chain.add(comments + "        " + step.on(name));
        comments = "";
      }
    }
    return Stream.of(show, chain.toString())
        .filter(part -> !part.isEmpty())
        .collect(
            Collectors.joining(
                ",\n", "    " + DraftStep.literal(table.name().toString()) + ": {\n", "\n    }"));
  }

  /** A comment may name a column, whose name may hold a line break. */
  private static String comment(@Nullable String text) {
    return text == null ? "" : "        // " + text.replaceAll("\\R", " ") + "\n";
  }

  private static String wrapped(List<String> names) {
    StringBuilder list = new StringBuilder("[");
    int lineStart = 0;
    for (String name : names) {
      if (list.length() - lineStart > NAMES_WIDTH) {
        lineStart = list.append(",\n        ").length();
      } else if (list.length() > 1) {
        list.append(", ");
      }
      list.append(DraftStep.literal(name));
    }
    return list + "]";
  }
}
