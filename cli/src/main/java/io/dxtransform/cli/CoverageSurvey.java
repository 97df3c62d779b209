package io.dxtransform.cli;

import io.dxtransform.catalog.Name;
import io.dxtransform.cli.CoverageReport.Audience;
import io.dxtransform.cli.CoverageReport.Entry;
import io.dxtransform.cli.scan.Guess;
import io.dxtransform.cli.scan.Remnants;
import io.dxtransform.coverage.ChainTrial;
import io.dxtransform.coverage.ColumnCoverage;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.coverage.SourceCoverage;
import io.dxtransform.jdbc.Inspection;
import io.dxtransform.jdbc.RulesInspector;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Connects as each audience in turn, and fills in a report. */
final class CoverageSurvey {
  /** From the error for a user whose roles do not set a variable, who is kept out on purpose. */
  private static final String LACKS_VARIABLE = "no role of this user sets it";

  private final ConnectionOptions target;
  private final Terminal terminal;
  private final List<String> schemas;
  private final int rows;
  private final CoverageReport report = new CoverageReport();
  private final Map<String, RealDriver> drivers = new HashMap<>();

  /** No schemas means all of them. So many rows are read of each table, which may be none. */
  CoverageSurvey(ConnectionOptions target, Terminal terminal, List<String> schemas, int rows) {
    this.target = target;
    this.terminal = terminal;
    this.schemas = schemas;
    this.rows = rows;
  }

  /** Reports on a user with these roles or, if they are null, on each role and on no role. */
  CoverageReport run(@Nullable List<String> roles)
      throws CommandFailure, IOException, SQLException {
    report.audiences.addAll(audiences(roles));
    for (Audience audience : report.audiences) {
      terminal.progress(() -> "Checking " + audience.label);
      // Connecting is the first check: the driver accepts no rules that do not fit the database.
      try (RulesInspector inspector = target.inspector(audience.roles)) {
        survey(audience, inspector);
      } catch (CommandFailure e) {
        audience.refusal = String.valueOf(e.getMessage());
        if (!audience.refusal.contains(LACKS_VARIABLE) || report.connected().isEmpty()) {
          throw e;
        }
      }
    }
    for (String schema : schemas) {
      if (report.entries().stream()
          .noneMatch(entry -> entry.name.table.schema().equalsIgnoreCase(schema))) {
        throw new CommandFailure(
            CommandFailure.FAILED, "--schema " + schema + ": there is no table in it.");
      }
    }
    return report;
  }

  private List<Audience> audiences(@Nullable List<String> roles)
      throws CommandFailure, IOException {
    List<Audience> audiences = new ArrayList<>();
    if (roles != null && !roles.isEmpty()) {
      audiences.add(new Audience(String.join(" + ", roles), roles));
      return audiences;
    }
    List<String> all = target.roleNames();
    audiences.add(new Audience(all.isEmpty() ? "everyone" : "(no role)", Collections.emptyList()));
    if (roles == null) {
      all.forEach(role -> audiences.add(new Audience(role, Collections.singletonList(role))));
    }
    return audiences;
  }

  private void survey(Audience audience, RulesInspector inspector) throws SQLException {
    Inspection inspection = inspector.inspection();
    audience.tables.putAll(inspection.protectedTables());
    audience.views.putAll(inspection.views());
    audience.routines.putAll(inspection.routines());
    ChainTrial trial = new ChainTrial(rows, Remnants::of);
    for (Map.Entry<String, SourceSession> source : inspector.sessions().entrySet()) {
      drivers.put(source.getKey(), source.getValue().source().driver());
      SourceCoverage coverage = new SourceCoverage(source.getValue(), this::isWanted, trial);
      coverage.columns().forEach(column -> report.add(audience, source.getKey(), column));
      coverage.problems().forEach(problem -> report.add(audience, problem));
    }
  }

  private boolean isWanted(String schema) {
    return schemas.isEmpty() || schemas.stream().anyMatch(schema::equalsIgnoreCase);
  }

  /** Marks the report's columns that look sensitive, or that come from one that does. */
  void markSensitiveColumns() throws SQLException {
    Map<String, List<Entry>> bySource =
        report.entries().stream().collect(Collectors.groupingBy(entry -> entry.source));
    for (Map.Entry<String, List<Entry>> source : bySource.entrySet()) {
      Set<Name> tables = new LinkedHashSet<>();
      source.getValue().forEach(entry -> origins(entry).forEach(each -> tables.add(each.table)));
      Map<QualifiedColumn, Guess> findings;
      try (Source real = new Source(Objects.requireNonNull(drivers.get(source.getKey())))) {
        TableScanner scanner = new TableScanner(real, terminal, rows, column -> false);
        scanner.scan(tables);
        findings = scanner.finder.findings();
      }
      for (Entry entry : source.getValue()) {
        entry.finding =
            origins(entry).stream()
                .map(findings::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(
                    () ->
                        origins(entry).isEmpty()
                            ? Guess.byName(entry.name.table.name(), entry.name.column)
                            : null);
      }
    }
  }

  private static Set<QualifiedColumn> origins(Entry entry) {
    Set<QualifiedColumn> origins = new LinkedHashSet<>();
    for (ColumnCoverage column : entry.coverage.values()) {
      origins.addAll(column.origins);
    }
    return origins;
  }
}
