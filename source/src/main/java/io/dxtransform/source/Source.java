package io.dxtransform.source;

import io.dxtransform.database.Connections;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.rules.Rules;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One real connection under the rules. */
public final class Source implements AutoCloseable {
  /** Work on the source's connection. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  private final RealDriver driver;
  private final Connection connection;
  private final Database database;
  private final ProtectedCatalog catalog;
  private final Map<String, String> aliases;
  private @Nullable SideConnections side;
  private boolean closed;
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
    this.aliases = aliases;
    this.database = Databases.of(new Lent());
    this.catalog = new ProtectedCatalog(database.catalog(), database.dialect(), rules, aliases);
    secure();
  }

  /** The same source on a new connection of its own. */
  public Source connectAgain() throws SQLException {
    Connection another = driver.connect();
    try {
      return new Source(driver, another, rules(), aliases);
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
    return catalog;
  }

  public Dialect dialect() {
    return database.dialect();
  }

  public Rules rules() {
    return catalog.rules();
  }

  /** Says that names may now mean something else, or that text may be read in another way. */
  public void forget() {
    catalog.cache().clear();
    database.state().forget();
  }

  /** Whether the next statement belongs to a transaction of the user's. */
  public boolean inTransaction() throws SQLException {
    return !connection.getAutoCommit() || transactions.begunByText();
  }

  /** Runs work that reads a long result to its end, so that the real driver streams it. */
  public <T> T streaming(Work<T> work) throws SQLException {
    if (!database.streamsOnlyInTransaction() || inTransaction()) {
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
    public <T> T onSide(List<String> setup, Task<T> task) throws SQLException {
      return side().run(setup, task);
    }
  }

  private interface Restore extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  /** PostgreSQL runs nothing more in a transaction after an error of its own. */
  public boolean hasFailedTransaction(SQLException failure) throws SQLException {
    boolean ours = failure.getClass().getName().matches("(java\\.sql|io\\.dxtransform)\\..*");
    return !ours
        && dialect().has(Trait.ERRORS_END_TRANSACTIONS)
        && (connection.isClosed() || inTransaction());
  }
}
