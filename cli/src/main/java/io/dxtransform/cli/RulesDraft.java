package io.dxtransform.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Writes findings as a rules file, laid out for a person to edit. */
final class RulesDraft {
  private RulesDraft() {}

  static String of(List<SensitiveColumn> findings) {
    Map<String, List<SensitiveColumn>> tables =
        findings.stream()
            .collect(
                Collectors.groupingBy(
                    SensitiveColumn::tableKey, LinkedHashMap::new, Collectors.toList()));
    StringJoiner entries = new StringJoiner(",\n");
    tables.forEach(
        (key, columns) ->
            entries.add(
                "    "
                    + literal(key)
                    + ": {\n      \"transformer\": [\n"
                    + columns.stream().map(RulesDraft::step).collect(Collectors.joining(",\n"))
                    + "\n      ]\n    }"));
    return "// A draft by dxtransform scan, which guesses. Review it before you rely on it.\n"
        + "{\n  \"tables\": {\n"
        + entries
        + "\n  }\n}";
  }

  private static String step(SensitiveColumn finding) {
    return String.format(
        "        // %s, judged by %s\n"
            + "        {\"name\": \"dx_mask\", \"parameter\": {\"column\": %s%s}}",
        finding.kind.label,
        finding.evidence,
        literal(finding.column),
        finding.kind.mask.isEmpty() ? "" : ", " + finding.kind.mask);
  }

  /** A name must not be taken for an expression when the rules are read. */
  private static String literal(String name) {
    return TerminalText.jsonString(name.replace("${", "$${"));
  }
}
