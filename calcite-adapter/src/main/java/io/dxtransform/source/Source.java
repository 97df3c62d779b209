package io.dxtransform.source;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Relation;
import io.dxtransform.dialect.Routine;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.TableRule;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One real connection under the rules, with a short memory of what its names mean. */
public final class Source {
  /** Work on the source's connection. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  /** How long the catalog is trusted. Users are promised that a change shows in five seconds. */
  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(4);

  private final RealDriver driver;
  private final Connection connection;
  private final Dialect dialect;
  private final Rules rules;
  private final Protection protection;
  private final Map<List<String>, SourceTable> tables = new HashMap<>();
  private final Map<String, List<Routine>> routines = new HashMap<>();
  private long expiry = System.nanoTime() + MEMORY_NANOS;
  private long generation;
  private final Transactions transactions = new Transactions();

  /**
   * Takes over a connection and, unless the rules allow writes, makes it read-only.
   *
   * @param aliases for the name of each source on this database, the schema that it stands for
   */
  public Source(RealDriver driver, Connection connection, Rules rules, Map<String, String> aliases)
      throws SQLException {
    this.driver = driver;
    this.connection = connection;
    this.dialect = Dialects.of(connection);
    this.rules = rules;
    this.protection = new Protection(rules, dialect, aliases);
    secure();
  }

  /**
   * Fails unless each entry of the rules fits the tables it matches, and matches one if it must.
   */
  public static void checkRules(Rules rules, Collection<Source> sources) throws SQLException {
    Set<TableRule> matched = new HashSet<>();
    List<String> all = new ArrayList<>();
    for (Source source : sources) {
      List<Name> names = source.dialect.catalog().names();
      names.forEach(name -> all.add(name.toString()));
      source.protectedAmong(names, matched);
    }
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    matched.forEach(rule -> keys.add(rule.key()));
    for (TableRule rule : rules.tables()) {
      if (!matched.contains(rule) && !rule.mayBeAbsent(keys)) {
        throw rule.matchesNone(all);
      }
    }
  }

  /** The relations that a key of the rules names. */
  public List<SourceTable> protectedTables() throws SQLException {
    return protectedAmong(dialect.catalog().names(), new HashSet<>());
  }

  private List<SourceTable> protectedAmong(List<Name> names, Set<TableRule> matched)
      throws SQLException {
    Set<Name> named = new LinkedHashSet<>();
    for (TableRule rule : rules.tables()) {
      for (Name name : names) {
        if (protection.matches(rule, name)) {
          matched.add(rule);
          named.add(name);
        }
      }
    }
    return describe(new ArrayList<>(named));
  }

  /** Looks up many relations at once, and skips those that are gone. */
  public synchronized List<SourceTable> describe(List<Name> names) throws SQLException {
    List<SourceTable> found = new ArrayList<>();
    for (Relation relation : dialect.catalog().describe(names)) {
      found.add(protection.apply(relation));
    }
    return found;
  }

  /** Makes the session read-only unless the rules allow writes. A RESET undoes that. */
  public void secure() throws SQLException {
    if (!rules.allowWrites()) {
      dialect.settings().makeReadOnly();
    }
  }

  public Connection connection() {
    return connection;
  }

  public RealDriver driver() {
    return driver;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Rules rules() {
    return rules;
  }

  /** A number that changes whenever what was learned from the catalog may have become untrue. */
  public synchronized long generation() {
    if (System.nanoTime() - expiry > 0) {
      forgetCatalog();
    }
    return generation;
  }

  /** Says that names may now mean something else, or that text may be read in another way. */
  public synchronized void forget() {
    forgetCatalog();
    dialect.settings().forget();
    dialect.values().forget();
  }

  private void forgetCatalog() {
    tables.clear();
    routines.clear();
    generation++;
    expiry = System.nanoTime() + MEMORY_NANOS;
  }

  /** What a name of one to three parts means to the session, or null if the catalog lacks it. */
  public synchronized @Nullable SourceTable find(List<String> parts) throws SQLException {
    SourceTable table = tables.get(parts);
    if (table == null) {
      Relation relation = dialect.catalog().find(parts);
      if (relation != null) {
        table = protection.apply(relation);
        tables.put(parts, table);
      }
    }
    return table;
  }

  public @Nullable SourceTable find(Name name) throws SQLException {
    return find(name.parts());
  }

  /** The routines of these names that we do not trust and the rules do not allow. */
  public synchronized List<Routine> untrusted(Set<String> names) throws SQLException {
    Set<String> unknown = new HashSet<>(names);
    unknown.removeAll(routines.keySet());
    if (!unknown.isEmpty()) {
      List<Routine> found = dialect.catalog().untrusted(unknown);
      found.removeIf(routine -> allows(routine.name()));
      for (String name : unknown) {
        List<Routine> named = new ArrayList<>(found);
        named.removeIf(routine -> !routine.name().name().equalsIgnoreCase(name));
        routines.put(name, named);
      }
    }
    List<Routine> all = new ArrayList<>();
    names.forEach(name -> all.addAll(routines.getOrDefault(name, Collections.emptyList())));
    return all;
  }

  public boolean allows(Name name) {
    return rules.allows(name.schema(), name.name());
  }

  /** Runs work that reads a long result to its end, so that the real driver streams it. */
  public <T> T streaming(Work<T> work) throws SQLException {
    if (!dialect.streamsOnlyInTransaction()
        || !connection.getAutoCommit()
        || transactions.begunByText()) {
      return work.run();
    }
    connection.setAutoCommit(false);
    try (Restore unused = () -> transactions.change(true, this::restoreAutoCommit)) {
      return work.run();
    }
  }

  private boolean restoreAutoCommit() throws SQLException {
    connection.setAutoCommit(true);
    return true;
  }

  public Transactions transactions() {
    return transactions;
  }

  private interface Restore extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }
}
