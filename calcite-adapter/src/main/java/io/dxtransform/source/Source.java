package io.dxtransform.source;

import io.dxtransform.dialect.Connections;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Reference;
import io.dxtransform.dialect.Routine;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.TableRule;
import io.dxtransform.table.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One real connection under the rules, with a cache of what its names mean. */
public final class Source implements AutoCloseable {
  /** Work on the source's connection. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  private final RealDriver driver;
  private final Connection connection;
  private final Dialect dialect;
  private final Rules rules;
  private final Protection protection;
  private final CatalogCache cache;
  private final Map<String, String> aliases;
  private final StoredSql storedSql;
  private @Nullable SideConnections side;
  private boolean closed;
  private final Transactions transactions = new Transactions();

  /**
   * Takes over a connection and, unless the rules allow writes, makes it read-only.
   *
   * @param aliases for the name of each source on this database, the schema that it stands for
   */
  public Source(
      RealDriver driver,
      Connection connection,
      Rules rules,
      Map<String, String> aliases,
      StoredSql storedSql)
      throws SQLException {
    this.driver = driver;
    this.connection = connection;
    this.dialect = Dialects.of(new Lent());
    this.rules = rules;
    this.protection = new Protection(rules, dialect, aliases, storedSql);
    this.aliases = aliases;
    this.storedSql = storedSql;
    this.cache = new CatalogCache(dialect.catalog(), protection);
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
      for (SourceTable table : source.protectedAmong(names, matched)) {
        source.checkCondition(table);
      }
    }
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    matched.forEach(rule -> keys.add(rule.key()));
    for (TableRule rule : rules.tables()) {
      if (!matched.contains(rule) && !rule.mayBeAbsent(keys)) {
        throw rule.matchesNone(all);
      }
    }
  }

  /** Has the source read a {@code dx_where}. A partition's is its parent's. */
  private void checkCondition(SourceTable table) throws SQLException {
    if (table.hasCondition()
        && table.relation().ancestors().isEmpty()
        && storedSql != StoredSql.NONE) {
      String sql =
          "SELECT 1 FROM "
              + dialect.quote(table.name())
              + " "
              + SourceCondition.ALIAS
              + " WHERE 1 = 0 AND "
              + condition(table).sql();
      try {
        new Queries(connection).run(sql);
      } catch (SQLException e) {
        throw table
            .chain()
            .conditions()
            .get(0)
            .error("the source rejects the condition on " + table.name() + ": " + e.getMessage());
      }
    }
  }

  /** The {@code dx_where} conditions of a table that has some. */
  public SourceCondition condition(SourceTable table) throws SQLException {
    return storedSql.condition(this, table);
  }

  /** The same source on a new connection of its own. */
  public Source connectAgain() throws SQLException {
    Connection another = driver.connect();
    try {
      return new Source(driver, another, rules, aliases, storedSql);
    } catch (SQLException e) {
      another.close();
      throw e;
    }
  }

  /** A protected view whose chain is bound to the types that its expansion gives. */
  public SourceTable withFields(SourceTable view, List<Field> fields) throws SQLException {
    return protection.apply(view.relation().withFields(fields));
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
    List<SourceTable> tables = describe(new ArrayList<>(named));
    tables.removeIf(table -> !table.isProtected());
    return tables;
  }

  /** Looks up many relations at once, and skips those that are gone. */
  public List<SourceTable> describe(List<Name> names) throws SQLException {
    return protection.apply(dialect.catalog().describe(names));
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

  public CatalogCache cache() {
    return cache;
  }

  /** Says that names may now mean something else, or that text may be read in another way. */
  public void forget() {
    cache.clear();
    dialect.settings().forget();
    dialect.values().forget();
  }

  /** What a name of one to three parts means to the session, or null if the catalog lacks it. */
  public @Nullable SourceTable find(List<String> parts) throws SQLException {
    return cache.find(parts);
  }

  public @Nullable SourceTable find(Name name) throws SQLException {
    return find(name.parts());
  }

  /** What each reference can mean, apart from harmless built-ins. */
  public Map<Reference, List<Routine>> routines(Set<Reference> references) throws SQLException {
    return cache.routines(references);
  }

  /** Whether the next statement belongs to a transaction of the user's. */
  public boolean inTransaction() throws SQLException {
    return !connection.getAutoCommit() || transactions.begunByText();
  }

  /** Whether a key of the rules names a relation, which this login need not be able to see. */
  public boolean protects(Name name) {
    return rules.tables().stream().anyMatch(rule -> protection.matches(rule, name));
  }

  public boolean allows(Name name) {
    return rules.allows(name.schema(), name.name());
  }

  /** Runs work that reads a long result to its end, so that the real driver streams it. */
  public <T> T streaming(Work<T> work) throws SQLException {
    if (!dialect.streamsOnlyInTransaction() || inTransaction()) {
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

  /** Closes the connection, and gives up this session's share of the side connections. */
  @Override
  public void close() throws SQLException {
    SideConnections joined;
    synchronized (this) {
      closed = true;
      joined = side;
      side = null;
    }
    if (joined != null) {
      joined.leave();
    }
    connection.close();
  }

  private synchronized SideConnections side() throws SQLException {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed.");
    } else if (side == null) {
      side = SideConnections.join(driver);
    }
    return side;
  }

  /** The connections as the dialect sees them. */
  private final class Lent implements Connections {
    @Override
    public Connection session() {
      return connection;
    }

    @Override
    public boolean inTransaction() throws SQLException {
      return Source.this.inTransaction();
    }

    @Override
    public <T> T onSide(List<String> setup, Task<T> task) throws SQLException {
      return side().run(setup, task);
    }
  }

  private interface Restore extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }
}
