package io.dxtransform.dialect.postgres;

import io.dxtransform.database.CommitProbe;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Runs queries on pg_catalog so that they see its latest state, under settings of our own, and
 * leave the user's session as it was.
 *
 * <p>The session's own connection serves where it can, in one round trip: the settings are local to
 * the transaction, or to a savepoint inside the user's. A transaction that has one snapshot for all
 * its statements, or that has failed, needs the side connection. So does a gateway, which checks a
 * plan while its rows wait.
 */
final class CatalogReader implements CommitProbe {
  private static final String SNAPSHOT = "SELECT pg_catalog.txid_current_snapshot()";
  private static final String ISOLATION = "pg_catalog.current_setting('transaction_isolation')";
  private static final String SNAPSHOT_AND_ISOLATION = SNAPSHOT + ", " + ISOLATION;
  private static final String SAVEPOINT = "SAVEPOINT dxtransform;";
  private static final String UNDO = "ROLLBACK TO dxtransform;RELEASE dxtransform";
  private static final String FAILED_TRANSACTION = "25P02";

  /** With only pg_catalog on the path, our SQL means what it says, and printed names are whole. */
  private static final String OWN_SETTINGS =
      "search_path=pg_catalog statement_timeout=0 jit=off enable_seqscan=on enable_indexscan=on"
          + " enable_nestloop=on enable_sort=on max_parallel_workers_per_gather=0"
          + " quote_all_identifiers=off IntervalStyle=postgres extra_float_digits=3";

  private final Connections connections;
  private final PostgresSettings settings;
  private final String prelude;

  /** Whether the transaction kept its first snapshot when we last looked. */
  private boolean snapshotIsFixed;

  CatalogReader(Connections connections, PostgresSettings settings, int version) {
    this.connections = connections;
    this.settings = settings;
    String all = OWN_SETTINGS + (version >= 12 ? " plan_cache_mode=force_generic_plan" : "");
    prelude =
        "SELECT "
            + ISOLATION
            + ", pg_catalog.set_config('role', ?, true),"
            + " pg_catalog.set_config('standard_conforming_strings', ?, true)"
            + all.replaceAll(" ?(\\w+)=(\\w+)", ", pg_catalog.set_config('$1', '$2', true)")
            + ";";
  }

  private static boolean keepsSnapshot(String isolation) {
    return isolation.equals("repeatable read") || isolation.equals("serializable");
  }

  <T> List<T> list(String sql, Queries.RowReader<T> reader, Object... arguments)
      throws SQLException {
    List<Object> all = new ArrayList<>();
    all.add(settings.state().role);
    all.add(settings.backslashEscapes() ? "off" : "on");
    all.addAll(Arrays.asList(arguments));
    boolean free = !connections.isRelayed();
    if (free && !connections.inTransaction()) {
      return read(connections.session(), prelude + sql, all, reader, false);
    }
    if (free && !snapshotIsFixed) {
      try {
        List<T> rows =
            read(connections.session(), SAVEPOINT + prelude + sql + ";" + UNDO, all, reader, true);
        if (!snapshotIsFixed) {
          return rows;
        }
      } catch (SQLException e) {
        if (!FAILED_TRANSACTION.equals(e.getSQLState())) {
          undo(e);
          throw e;
        }
      }
    }
    return connections.onSide(
        Collections.emptyList(), side -> read(side, prelude + sql, all, reader, false));
  }

  private void undo(SQLException failure) {
    try {
      new Queries(connections.session()).run(UNDO);
    } catch (SQLException e) {
      failure.addSuppressed(e);
    }
  }

  private <T> List<T> read(
      Connection connection,
      String sql,
      List<Object> arguments,
      Queries.RowReader<T> reader,
      boolean inSavepoint)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.size(); i++) {
        statement.setObject(i + 1, arguments.get(i));
      }
      // A default fetch size would leave rows behind in a portal that the rollback closes.
      statement.setFetchSize(0);
      statement.execute();
      if (inSavepoint) {
        statement.getMoreResults();
        snapshotIsFixed =
            keepsSnapshot(
                Queries.readAll(statement.getResultSet(), row -> row.getString(1)).get(0));
      }
      statement.getMoreResults();
      return Queries.readAll(statement.getResultSet(), reader);
    }
  }

  @Override
  public String sql() throws SQLException {
    return connections.inTransaction()
            || settings.isPooled()
            || keepsSnapshot(settings.state().isolation)
        ? SNAPSHOT_AND_ISOLATION
        : SNAPSHOT;
  }

  /**
   * A snapshot is {@code oldest:next:running,...}, and each commit changes it. A standby leaves the
   * running transactions out, so a snapshot that has some and lists none proves nothing.
   */
  @Override
  public String mark(List<String> row) {
    snapshotIsFixed = row.size() > 1 && keepsSnapshot(row.get(1));
    String snapshot = row.get(0);
    int colon = snapshot.indexOf(':');
    boolean complete =
        !snapshot.endsWith(":") || snapshot.regionMatches(0, snapshot, colon + 1, colon + 1);
    return complete && !snapshotIsFixed ? snapshot : "";
  }
}
