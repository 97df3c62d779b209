package io.dxtransform.database;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.BlockStore;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One kind of database on one real connection: what running a plan there takes. */
public abstract class Database {
  /** Rows in one round trip, where the client does not say. */
  public static final int FETCH_SIZE = 1000;

  protected final Connection connection;
  private final SessionState state;
  private final Dialect dialect;
  private final Catalog catalog;
  private final ValueCodec values;

  protected Database(
      Connection connection,
      SessionState state,
      Dialect dialect,
      Catalog catalog,
      ValueCodec values) {
    this.connection = connection;
    this.state = state;
    this.dialect = dialect;
    this.catalog = catalog;
    this.values = values;
  }

  public final Dialect dialect() {
    return dialect;
  }

  public final SessionState state() {
    return state;
  }

  public final Catalog catalog() {
    return catalog;
  }

  public final ValueCodec values() {
    return values;
  }

  public TableConstraints constraints() {
    return new TableConstraints();
  }

  /** A new, empty stage. Only a database whose dialect rewrites is asked for one. */
  public Stage stage(List<SubqueryColumn> columns, BlockStore store) throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** Null where no second query can travel with a statement. */
  public @Nullable CommitProbe commitProbe() {
    return null;
  }

  /** The same error, with its position in the statement, if it has one, moved. 0 removes it. */
  public SQLException relocate(SQLException error, IntUnaryOperator position) {
    return error;
  }

  /** The real driver's own array of these elements. */
  public final Array array(String elementType, @Nullable Object[] elements) throws SQLException {
    return connection.createArrayOf(elementType, elements);
  }

  /**
   * The login that the source let in, whatever the client typed as its user; empty if it has none.
   */
  public String loginName(@Nullable String typed) throws SQLException {
    return Objects.toString(connection.getMetaData().getUserName(), "");
  }

  /** Whether logins that differ only in letter case are one user. */
  public boolean loginsIgnoreCase() {
    return false;
  }

  /** Equal for URLs that reach the same tables. The URL has no "jdbc:" and nothing from "?" on. */
  public String identity(String url) throws SQLException {
    return url + "\n" + connection.getCatalog();
  }

  /** Sets up a connection that only we use, so that its results stream. */
  public void enableStreaming() throws SQLException {}

  /** The fetch size at which the real driver holds only a few rows in memory. */
  public int streamingFetchSize() {
    return FETCH_SIZE;
  }

  /** Whether the real driver streams only inside a transaction. */
  public boolean streamsOnlyInTransaction() {
    return false;
  }

  /** Whether closing a result early spares the source and the network the rest of its rows. */
  public boolean stopsEarly() throws SQLException {
    return true;
  }

  /** The most rows that the session now gives for a query without a limit of its own. */
  public long sessionRowLimit() throws SQLException {
    return Long.MAX_VALUE;
  }

  /** The most bytes that a statement may have, with its parameters. */
  public long longestStatement() throws SQLException {
    return Long.MAX_VALUE;
  }

  /** Whether the real driver may write a statement's parameters into its text. */
  public boolean pastesParameters() {
    return false;
  }

  /** The error for a statement whose stages take it beyond {@link #longestStatement}. */
  public SQLException statementTooLong() {
    return SqlState.LIMIT_EXCEEDED.error(
        "The staged rows take more than the source accepts in one statement. Narrow the query by"
            + " columns that no step changes.");
  }

  /** Fails if a warning says that the source gave NULL for a value that was too long. */
  public void requireNoOverflow(@Nullable SQLWarning warnings) throws SQLException {}
}
