package io.dxtransform.rules;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.RunSettings;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Table;
import io.dxtransform.value.Formats;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A rules file with its expressions evaluated for one connection. Immutable. */
public final class Rules {
  private static final long DEFAULT_MEMORY = 256L << 20;

  private final String name;
  private final List<TableRule> entries = new ArrayList<>();
  private final List<NamePattern> allowed = new ArrayList<>();
  private final RunSettings settings;
  private final Formats formats;
  private final @Nullable Path logPath;
  private final boolean sweeps;
  private final boolean allowWrites;
  private final long maxMemory;

  Rules(RulesLocation location, RulesNode root, StepContext context) {
    name = location.name();
    RulesNode log = root.section("dirtyLog").only("path", "values", "warn", "sweep");
    if (isJob(root)) {
      DataxJob job = new DataxJob(root);
      settings = new RunSettings(job.setting(), log);
      formats = FormatSettings.formats(job.common());
      entries.addAll(job.entries(context));
    } else {
      SourceRule.entries(checked(root));
      settings = new RunSettings(root, log);
      formats = FormatSettings.formats(root);
      for (RulesNode entry : root.get("tables").members()) {
        entries.add(TableRule.of(entry, context));
      }
    }
    for (RulesNode item : root.items("allow")) {
      allowed.add(new NamePattern(item.nonEmptyText()));
    }
    logPath = log.has("path") ? location.resolve(log.get("path")) : null;
    sweeps = log.flag("sweep", true);
    allowWrites = root.flag("allowWrites", false);
    maxMemory =
        root.has("maxMemory") ? root.get("maxMemory").whole(1, Long.MAX_VALUE) : DEFAULT_MEMORY;
  }

  static boolean isJob(RulesNode root) {
    return root.has("job");
  }

  /** The top of a rules file that is no job, with its keys checked. */
  static RulesNode checked(RulesNode root) {
    return root.only(
        "tables",
        "sources",
        "errorLimit",
        "speed",
        "dirtyLog",
        "column",
        "maxMemory",
        "allow",
        "allowWrites",
        "$schema");
  }

  /** The entries in file order. */
  public List<TableRule> tables() {
    return Collections.unmodifiableList(entries);
  }

  /**
   * Binds entries to a table, and checks their columns and arguments against it.
   *
   * @param matched the entries in file order, each with the table whose name it matched. That is an
   *     ancestor for a partition or an inheriting table: indexes count in it, and carry over by
   *     name.
   */
  public Chain bind(Table table, Map<TableRule, Table> matched) throws SQLException {
    TableLayout layout = new TableLayout(table, formats);
    ChainBuilder chain = new ChainBuilder(name, layout);
    // A job's tables share one list of steps, which must not run twice when two of them match.
    Set<StepList> done = new HashSet<>();
    try {
      for (Map.Entry<TableRule, Table> match : matched.entrySet()) {
        TableRule entry = match.getKey();
        if (done.add(entry.steps())) {
          entry.bind(match.getValue(), layout, chain);
        }
      }
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
    return chain.build();
  }

  /**
   * Binds a table again after it has changed. It is refused if an index now finds another column,
   * since the one that the index used to mask would show in clear.
   *
   * @param earlier the last chain that was bound to this table
   */
  public Chain rebind(Chain earlier, Table table, Map<TableRule, Table> matched)
      throws SQLException {
    Chain later = bind(table, matched);
    later.requireSameColumnsAs(earlier);
    return later;
  }

  /**
   * Opens a connection's counters and dirty log, and starts its plugins. A given path overrides
   * that of {@code dirtyLog}.
   */
  public RowAccounting openLedger(@Nullable Path dirtyLog) throws SQLException {
    Set<StepDefinition> steps = new LinkedHashSet<>();
    for (TableRule entry : entries) {
      steps.addAll(entry.steps().definitions());
    }
    try {
      Path path = dirtyLog == null ? logPath : dirtyLog;
      return new RowAccounting(settings, path, new ArrayList<>(steps));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  /** Whether {@code allow} lists this relation or routine. */
  public boolean allows(String schema, String relation) {
    List<String> schemas = Collections.singletonList(schema);
    return allowed.stream().anyMatch(pattern -> pattern.matches(schemas, relation));
  }

  public boolean allowWrites() {
    return allowWrites;
  }

  public long maxMemory() {
    return maxMemory;
  }

  public boolean hasErrorLimit() {
    return settings.hasErrorLimit();
  }

  /** Whether the error limit is a percentage, for which kept rows must be counted too. */
  public boolean limitsPercentage() {
    return settings.limitsShare();
  }

  /** Whether {@code dirtyLog.sweep} is on. */
  public boolean sweeps() {
    return sweeps;
  }

  /** Whether {@code dirtyLog.warn} is on. */
  public boolean warns() {
    return settings.warns;
  }

  /** Whether {@code speed} caps rows or bytes. */
  public boolean capsSpeed() {
    return settings.capsSpeed();
  }
}
