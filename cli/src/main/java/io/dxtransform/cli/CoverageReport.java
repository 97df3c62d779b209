package io.dxtransform.cli;

import io.dxtransform.cli.scan.Guess;
import io.dxtransform.coverage.Access;
import io.dxtransform.coverage.ColumnCoverage;
import io.dxtransform.coverage.Problem;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.coverage.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each audience gets of each column. It holds no value. */
final class CoverageReport {
  /** The users who have exactly these roles. */
  static final class Audience {
    final String label;
    final List<String> roles;

    /** Why they cannot connect; null if they can. */
    @Nullable String refusal;

    /** Each protected table with its steps, and the verdicts on views and routines. */
    final Map<String, List<String>> tables = new LinkedHashMap<>();

    final Map<String, String> views = new LinkedHashMap<>();
    final Map<String, String> routines = new LinkedHashMap<>();

    Audience(String label, List<String> roles) {
      this.label = label;
      this.roles = roles;
    }
  }

  /** One column of a table or view. */
  static final class Entry {
    /** The names that the rules give its source; empty if the URL gives the database. */
    final String source;

    final QualifiedColumn name;
    final boolean inView;
    final Map<Audience, ColumnCoverage> coverage = new LinkedHashMap<>();
    @Nullable Guess finding;

    private Entry(String source, ColumnCoverage column) {
      this.source = source;
      name = column.name;
      inView = column.inView;
    }

    String table() {
      return source.isEmpty() ? name.table.toString() : name.table + " (" + source + ")";
    }

    String kind() {
      return inView ? "view" : "table";
    }

    /** The kind of personal data that it looks like; may be empty. */
    String looksLike() {
      return finding == null ? "" : finding.kind.label;
    }

    Verdict verdict(Audience audience) {
      ColumnCoverage column = coverage.get(audience);
      if (column != null) {
        return column.verdict;
      }
      return audience.refusal == null
          ? new Verdict(Access.HIDDEN, "the step that adds it is lifted")
          : new Verdict(Access.REFUSED, "cannot connect");
    }

    long audiencesThatMayGetItRaw() {
      return coverage.values().stream().filter(each -> each.verdict.access.mayBeRaw()).count();
    }

    /** Whether it looks sensitive, and someone may get it raw. */
    boolean isExposed() {
      return finding != null && audiencesThatMayGetItRaw() > 0;
    }
  }

  final List<Audience> audiences = new ArrayList<>();

  /** By source and table, and then by column. */
  private final Map<List<Object>, Map<String, Entry>> tables = new LinkedHashMap<>();

  /** By whether it fails the check and its message, the audiences that have a problem. */
  private final Map<List<Object>, Set<Audience>> problems = new LinkedHashMap<>();

  Entry add(Audience audience, String source, ColumnCoverage column) {
    Entry entry =
        tables
            .computeIfAbsent(Arrays.asList(source, column.name.table), key -> new LinkedHashMap<>())
            .computeIfAbsent(column.name.column, key -> new Entry(source, column));
    entry.coverage.put(audience, column);
    return entry;
  }

  void add(Audience audience, Problem problem) {
    problems
        .computeIfAbsent(
            Arrays.asList(problem.fails, problem.message), key -> new LinkedHashSet<>())
        .add(audience);
  }

  List<Entry> entries() {
    return tables.values().stream()
        .flatMap(columns -> columns.values().stream())
        .collect(Collectors.toList());
  }

  List<Audience> connected() {
    return audiences.stream().filter(each -> each.refusal == null).collect(Collectors.toList());
  }

  List<String> errors() {
    return messages(true);
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (Audience audience : audiences) {
      if (audience.refusal != null) {
        warnings.add(audience.label + " cannot connect: " + audience.refusal);
      }
    }
    warnings.addAll(messages(false));
    return warnings;
  }

  private List<String> messages(boolean fails) {
    List<String> messages = new ArrayList<>();
    problems.forEach(
        (problem, affected) -> {
          if (problem.get(0).equals(fails)) {
            messages.add(problem.get(1) + forWhom(affected));
          }
        });
    return messages;
  }

  /** Words to append, as in " (for support, north)"; none if it holds for all who can connect. */
  String forWhom(Collection<Audience> some) {
    return some.size() == connected().size()
        ? ""
        : some.stream().map(each -> each.label).collect(Collectors.joining(", ", " (for ", ")"));
  }

  String summary() {
    List<Entry> entries = entries();
    return String.format(
        "Of %s, %d may be raw for someone. Sensitive-looking among those: %d.",
        TerminalText.count(entries.size(), "column"),
        entries.stream().filter(entry -> entry.audiencesThatMayGetItRaw() > 0).count(),
        entries.stream().filter(Entry::isExposed).count());
  }

  /** The lines on protected tables, views and routines by title. Equal sections come once. */
  Map<String, List<String>> sections() {
    Map<String, List<String>> sections = new LinkedHashMap<>();
    addSections(sections, "Protected tables", audience -> stepLines(audience.tables));
    addSections(sections, "Views", audience -> verdictLines(audience.views));
    addSections(sections, "Routines", audience -> verdictLines(audience.routines));
    return sections;
  }

  private void addSections(
      Map<String, List<String>> sections, String title, Function<Audience, List<String>> lines) {
    connected().stream()
        .collect(Collectors.groupingBy(lines, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (text, same) -> {
              if (!text.isEmpty()) {
                sections.put(title + forWhom(same), text);
              }
            });
  }

  private static List<String> stepLines(Map<String, List<String>> tables) {
    List<String> lines = new ArrayList<>();
    tables.forEach(
        (table, steps) -> {
          lines.add(table);
          steps.forEach(step -> lines.add("  " + step));
        });
    return lines;
  }

  private static List<String> verdictLines(Map<String, String> verdicts) {
    List<String> lines = new ArrayList<>();
    verdicts.forEach((name, verdict) -> lines.add(name + ": " + verdict));
    return lines;
  }
}
