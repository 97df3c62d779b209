package io.dxtransform.rules;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.RunSettings;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Table;
import io.dxtransform.value.Formats;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rules file as it applies to one set of roles and variables. Immutable, and shared by all the
 * connections that have those.
 */
public final class Rules {
  private static final long DEFAULT_MEMORY = 256L << 20;
  private static final long DEFAULT_DISK = 4L << 30;

  private static final int MAX_CHAINS = 1024;

  final Resolution resolution;

  /** The chains bound so far. The most recently used come last. */
  private final Map<List<Object>, Chain> chains = new LinkedHashMap<>(16, 0.75f, true);

  private final RulesNode root;
  private final String name;
  private final List<TableRule> entries = new ArrayList<>();
  private final List<NamePattern> allowed = new ArrayList<>();
  private final RunSettings settings;
  private final Formats formats;
  private final @Nullable Path logPath;
  private final @Nullable Path auditPath;
  private final boolean denyByDefault;
  private final boolean sweeps;
  private final boolean allowWrites;
  private final long maxMemory;
  private final long maxDisk;

  Rules(RulesNode root, Resolution context) {
    this.root = root;
    resolution = context;
    RulesLocation location = context.location;
    // Roles give a table different steps, so each set of them has counters of its own.
    name = location.name() + (context.roles.isEmpty() ? "" : "#" + String.join(",", context.roles));
    denyByDefault = root.flag("denyByDefault", false);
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
        entries.add(new TableRule(entry, denyByDefault, context));
      }
    }
    for (RulesNode item : root.items("allow")) {
      allowed.add(new NamePattern(item.nonEmptyText()));
    }
    logPath = log.has("path") ? location.resolve(log.get("path")) : null;
    auditPath =
        root.has("audit") ? location.resolve(root.get("audit").only("path").get("path")) : null;
    sweeps = log.flag("sweep", true);
    allowWrites = root.flag("allowWrites", false);
    maxMemory =
        root.has("maxMemory") ? root.get("maxMemory").whole(1, Long.MAX_VALUE) : DEFAULT_MEMORY;
    maxDisk = root.has("maxDisk") ? root.get("maxDisk").whole(0, Long.MAX_VALUE) : DEFAULT_DISK;
  }

  static boolean isJob(RulesNode root) {
    return root.has("job");
  }

  /** The top of a rules file that is no job, with its keys checked. */
  static RulesNode checked(RulesNode root) {
    return root.only(
        "tables",
        "sources",
        "roles",
        "denyByDefault",
        "audit",
        "errorLimit",
        "speed",
        "dirtyLog",
        "column",
        "maxMemory",
        "maxDisk",
        "allow",
        "allowWrites",
        "$schema");
  }

  /** Whether the scripts and jars that these rules name are still as they were. */
  public boolean findsSameFiles() {
    return resolution.findsSameFilesAs(resolution);
  }

  /**
   * Whether these rules do just what some from an earlier version of the file did. That is so where
   * only the {@code roles} section was edited, and this user's roles and variables have stayed.
   */
  public boolean actsLike(Rules earlier) {
    return this == earlier
        || (root.without("roles").hasSameJsonAs(earlier.root.without("roles"))
            && resolution.hasSameValuesAs(earlier.resolution)
            && resolution.findsSameFilesAs(earlier.resolution));
  }

  /** The user's roles, in file order. */
  public List<String> roles() {
    return resolution.roles;
  }

  /** The file of the audit log; null if there is none. */
  public @Nullable Path auditPath() {
    return auditPath;
  }

  public boolean denyByDefault() {
    return denyByDefault;
  }

  /**
   * Whether {@code denyByDefault} refuses a table. Do not ask it of a view that is expanded, or of
   * a system catalog.
   *
   * @param matched the entries that match the table or an ancestor, which may be none
   */
  public boolean refuses(Collection<TableRule> matched) {
    return denyByDefault && matched.stream().noneMatch(TableRule::hasShow);
  }

  /** The entries in file order, also those whose steps are all lifted. */
  public List<TableRule> tables() {
    return Collections.unmodifiableList(entries);
  }

  /**
   * Binds entries to a table, and checks their columns and arguments against it. Under {@code
   * denyByDefault} the chain ends by setting to NULL the columns that are neither shown nor masked,
   * unless the table {@linkplain Table#asView is a view}. Equal arguments give the same chain.
   *
   * @param matched the entries in file order, each with the table whose name it matched. That is an
   *     ancestor for a partition or an inheriting table: indexes count in it, and carry over by
   *     name.
   */
  public Chain bind(Table table, Map<TableRule, Table> matched) throws SQLException {
    List<Object> key = new ArrayList<>(matched.keySet());
    key.addAll(matched.values());
    Collections.addAll(key, table, table.isView(), table.isPartial(), table.textHoldsNul());
    synchronized (chains) {
      Chain chain = chains.get(key);
      if (chain == null) {
        chain = newChain(table, matched);
        chains.put(key, chain);
        if (chains.size() > MAX_CHAINS) {
          chains.remove(chains.keySet().iterator().next());
        }
      }
      return chain;
    }
  }

  private Chain newChain(Table table, Map<TableRule, Table> matched) throws SQLException {
    TableLayout layout = new TableLayout(table, formats);
    ChainBuilder chain = new ChainBuilder(name, layout);
    // A job's tables share one list of steps, which must not run twice when two of them match.
    Set<StepList> done = new HashSet<>();
    BitSet denied = new BitSet();
    denied.set(0, table.fields().size(), denyByDefault && !table.isView());
    try {
      for (Map.Entry<TableRule, Table> match : matched.entrySet()) {
        TableRule entry = match.getKey();
        if (done.add(entry.steps())) {
          denied.andNot(entry.bind(match.getValue(), layout, chain));
        }
      }
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
    // The NULLs come last, so that a filter or a script still sees the value.
    return denied.isEmpty() ? chain.build() : chain.build().withNulls(denied);
  }

  /**
   * Binds a table again after it has changed. It is refused if an index now finds another column,
   * or a step has lost its column to a new name, since what it used to mask would show in clear.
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
  public RowAccounting openAccounting(@Nullable Path dirtyLog) throws SQLException {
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

  /** The most bytes that a statement may write to its temporary file; 0 if it may have none. */
  public long maxDisk() {
    return maxDisk;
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
