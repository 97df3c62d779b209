package io.dxtransform.source;

import io.dxtransform.catalog.Versioned;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.protection.RulesCheck;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.SourceRule;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One real connection under the rules. */
public final class Source implements AutoCloseable {

  private final RealDriver driver;
  private final Connection connection;
  private final Database database;
  private @Nullable ProtectedCatalog catalog;
  private Map<String, String> aliases = Collections.emptyMap();
  private @Nullable SideConnections side;
  private @Nullable BooleanSupplier relayedTransaction;
  private boolean closed;
  private final Transactions transactions = new Transactions();

  /** Connects. The rules depend on the login, so {@link #apply} gives them afterwards. */
  public Source(RealDriver driver) throws SQLException {
    this(driver, driver.connect());
  }

  /** Takes over an open connection. The driver opens those that are needed beside it. */
  public Source(RealDriver driver, Connection connection) throws SQLException {
    this.driver = driver;
    this.connection = connection;
    try {
      this.database = Databases.of(new Lent());
    } catch (SQLException | RuntimeException | Error e) {
      connection.close();
      throw e;
    }
  }

  /**
   * Puts the source under rules and, unless they allow writes, makes it read-only.
   *
   * @param aliases for the name of each source on this database, the schema that it stands for
   */
  public void apply(Rules rules, Map<String, String> aliases) throws SQLException {
    this.aliases = aliases;
    this.catalog = new ProtectedCatalog(database.catalog(), database.dialect(), rules, aliases);
    secure();
  }

  /**
   * The same where a URL gives the database. A rule's table name may still start with the name of
   * one of the file's sources.
   */
  public void apply(Rules rules, List<SourceRule> sources) throws SQLException {
    Map<String, String> schemas = new HashMap<>();
    for (SourceRule source : sources) {
      String name = source.name();
      if (name != null) {
        String schema = source.schema() != null ? source.schema() : connection.getSchema();
        schemas.put(name, schema != null ? schema : Objects.toString(connection.getCatalog(), ""));
      }
    }
    apply(rules, schemas);
  }

  /** Ends a connect: fails unless the rules fit the tables of these sources. */
  public static void checkRules(Rules rules, Collection<Source> sources) throws SQLException {
    RulesCheck.run(rules, sources.stream().map(Source::catalog).collect(Collectors.toList()));
    for (Source source : sources) {
      // A URL option may turn autocommit off, and a rollback must not undo our settings.
      if (!source.connection.getAutoCommit()) {
        source.connection.commit();
      }
    }
  }

  /** The same source on a new connection of its own. */
  public Source connectAgain() throws SQLException {
    Source another = new Source(driver);
    try {
      another.apply(rules(), aliases);
      return another;
    } catch (SQLException e) {
      another.close();
      throw e;
    }
  }

  /** Makes the session read-only unless the rules allow writes. A RESET undoes that. */
  public void secure() throws SQLException {
    if (!rules().allowWrites()) {
      database.state().makeReadOnly();
    }
  }

  public Connection connection() {
    return connection;
  }

  public RealDriver driver() {
    return driver;
  }

  public Database database() {
    return database;
  }

  public ProtectedCatalog catalog() {
    return Objects.requireNonNull(catalog, "no rules have been applied");
  }

  public Dialect dialect() {
    return database.dialect();
  }

  public Rules rules() {
    return catalog().rules();
  }

  /** Says that names may now mean something else, or that text may be read in another way. */
  public void forget() {
    catalog().cache().clear();
    database.state().forget();
  }

  /**
   * Says that a gateway sends the user's statements on this connection, past the real driver, and
   * that other users have the same login.
   *
   * @param inTransaction the answer to {@link #inTransaction}, which only the gateway knows
   */
  public void relay(BooleanSupplier inTransaction) {
    relayedTransaction = inTransaction;
    catalog().cache().clear();
  }

  public boolean isRelayed() {
    return relayedTransaction != null;
  }

  /** Whether the next statement belongs to a transaction of the user's. */
  public boolean inTransaction() throws SQLException {
    return relayedTransaction != null
        ? relayedTransaction.getAsBoolean()
        : !connection.getAutoCommit() || transactions.begunByText();
  }

  /** Runs work that reads a long result to its end, so that the real driver streams it. */
  public <T> T streaming(SqlSupplier<T> work) throws SQLException {
    if (!database.streamsOnlyInTransaction() || inTransaction()) {
      return work.run();
    }
    connection.setAutoCommit(false);
    try (SqlCloseable unused = () -> transactions.change(true, this::restoreAutoCommit)) {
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

  /** The connections as the database sees them. */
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
    public boolean isRelayed() {
      return Source.this.isRelayed();
    }

    @Override
    public Map<Object, Versioned<?>> sharedAnswers() throws SQLException {
      return side().answers;
    }

    @Override
    public <T> T onSide(List<String> setup, Task<T> task) throws SQLException {
      return side().run(setup, task);
    }
  }

  /** PostgreSQL runs nothing more in a transaction after an error of its own. */
  public boolean hasFailedTransaction(SQLException failure) throws SQLException {
    boolean ours = failure.getClass().getName().matches("(java\\.sql|io\\.dxtransform)\\..*");
    return !ours
        && dialect().has(Trait.ERRORS_END_TRANSACTIONS)
        && (connection.isClosed() || inTransaction());
  }
}
