package io.dxtransform.calcite.read;

import io.dxtransform.chain.Execution;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.execute.Request;
import io.dxtransform.result.Result;
import io.dxtransform.result.Rows;
import io.dxtransform.session.Session;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what only the planner can: views over protected tables, policies and generated columns. */
public final class ViewReader implements AutoCloseable {
  private final Map<Source, SourceSession> sessions = new HashMap<>();
  private final RowAccounting accounting;
  private final boolean pushdown;
  private final String log;

  /** The arguments are those of each {@link SourceSession}. */
  public ViewReader(RowAccounting accounting, boolean pushdown, String log) {
    this.accounting = accounting;
    this.pushdown = pushdown;
    this.log = log;
  }

  /** The session in which statements on a source are planned. */
  public synchronized SourceSession sessionOn(Source source) throws SQLException {
    for (Source known : new ArrayList<>(sessions.keySet())) {
      if (known.connection().isClosed()) {
        Objects.requireNonNull(sessions.remove(known)).close();
      }
    }
    return sessions.computeIfAbsent(
        source, key -> new SourceSession(source, accounting, pushdown, log, null));
  }

  /** Runs a query, as part of an execution if there is one. The caller closes the request. */
  ResultSet query(Source source, String sql, Request request, @Nullable Execution execution)
      throws SQLException {
    request.begin(execution == null ? accounting.begin() : execution);
    request.setFetchSize(source.database().streamingFetchSize());
    Rows rows = sessionOn(source).execute(new Session.Text(sql), request).rows();
    return Result.detached(Objects.requireNonNull(rows), false);
  }

  @Override
  public synchronized void close() throws SQLException {
    for (SourceSession session : sessions.values()) {
      session.close();
    }
  }
}
