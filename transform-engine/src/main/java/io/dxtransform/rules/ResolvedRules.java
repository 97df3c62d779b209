package io.dxtransform.rules;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.runtime.ChainBuilder;
import io.dxtransform.chain.runtime.ConnectionAccount;
import io.dxtransform.chain.runtime.Policy;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Layout;
import io.dxtransform.step.StepContext;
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

/** A rules file or a job, read for one connection. */
final class ResolvedRules implements Rules {
  private static final long DEFAULT_MEMORY = 256L << 20;

  private final String name;
  private final List<Entry> entries = new ArrayList<>();
  private final List<NamePattern> allowed = new ArrayList<>();
  private final Policy policy;
  private final Formats formats;
  private final @Nullable Path logPath;
  private final boolean sweeps;
  private final boolean warns;
  private final boolean allowWrites;
  private final long maxMemory;

  ResolvedRules(Location location, RulesNode root, StepContext surroundings) {
    name = location.name();
    RulesNode log = root.section("dirtyLog").only("path", "values", "warn", "sweep");
    warns = log.flag("warn", false);
    if (isJob(root)) {
      Job job = new Job(root);
      policy = RuleSettings.policy(job.setting(), log);
      formats = RuleSettings.formats(job.common());
      entries.addAll(job.entries(surroundings));
    } else {
      SourceEntry.entries(checked(root));
      policy = RuleSettings.policy(root, log);
      formats = RuleSettings.formats(root);
      for (RulesNode entry : root.get("tables").members()) {
        entries.add(Entry.of(entry, surroundings));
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

  @Override
  public List<TableRule> tables() {
    return Collections.unmodifiableList(entries);
  }

  @Override
  public Chain bind(Table table, Map<TableRule, Table> matched) throws SQLException {
    Layout layout = new Layout(table, formats);
    ChainBuilder chain = new ChainBuilder(name, layout);
    // A job's tables share one list of steps, which must not run twice when two of them match.
    Set<StepList> done = new HashSet<>();
    try {
      for (Map.Entry<TableRule, Table> match : matched.entrySet()) {
        Entry entry = (Entry) match.getKey();
        if (done.add(entry.steps())) {
          entry.bind(match.getValue(), layout, chain);
        }
      }
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
    return chain.build();
  }

  @Override
  public Chain rebind(Chain earlier, Table table, Map<TableRule, Table> matched)
      throws SQLException {
    Chain later = bind(table, matched);
    ChainBuilder.requireSameColumns(earlier, later);
    return later;
  }

  @Override
  public RowAccounting openLedger(@Nullable Path dirtyLog) throws SQLException {
    Set<Definition> steps = new LinkedHashSet<>();
    for (Entry entry : entries) {
      steps.addAll(entry.steps().definitions());
    }
    try {
      Path path = dirtyLog == null ? logPath : dirtyLog;
      return new ConnectionAccount(policy, path, new ArrayList<>(steps));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  @Override
  public boolean allows(String schema, String relation) {
    List<String> schemas = Collections.singletonList(schema);
    return allowed.stream().anyMatch(pattern -> pattern.matches(schemas, relation));
  }

  @Override
  public boolean allowWrites() {
    return allowWrites;
  }

  @Override
  public long maxMemory() {
    return maxMemory;
  }

  @Override
  public boolean hasErrorLimit() {
    return policy.hasErrorLimit();
  }

  @Override
  public boolean limitsPercentage() {
    return policy.limitsShare();
  }

  @Override
  public boolean sweeps() {
    return sweeps;
  }

  @Override
  public boolean warns() {
    return warns;
  }

  @Override
  public boolean capsSpeed() {
    return policy.capsSpeed();
  }
}
