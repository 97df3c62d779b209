package io.dxtransform.plan;

import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.ReadAhead;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.scan.TableScan;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;

/** Runs a plan's scan, and reads ahead where the last one was long enough to gain by that. */
public final class ScanReader {
  /** With fewer rows in a batch, handing it between threads costs more than it saves. */
  private static final int LEAST_BATCH = 200;

  private final Source source;
  private final TableScan scan;
  private boolean wasShort;

  public ScanReader(Source source, TableScan scan) {
    this.source = source;
    this.scan = scan;
  }

  /** Reads all of the query's rows, in order. */
  public KeptRows open(Request request, Sql sql, int fetchSize) throws SQLException {
    Connection connection = source.connection();
    if (wasShort
        || fetchSize < LEAST_BATCH
        || !source.dialect().has(Trait.CURSORS)
        || connection.getAutoCommit()
        || connection.getHoldability() != ResultSet.CLOSE_CURSORS_AT_COMMIT) {
      return query(request, sql, 0, fetchSize, false);
    }
    SessionScan inSession = scan.in(source.dialect());
    ReadAhead cursor =
        new ReadAhead(
            source, prefix -> request.wire().run(new Sql().add(prefix).add(sql)), fetchSize);
    try {
      request.working(cursor::interrupt);
      ResultSet first = Objects.requireNonNull(cursor.next());
      wasShort = cursor.isExhausted();
      return inSession.open(first, cursor, request.execution());
    } catch (SQLException e) {
      cursor.close();
      throw source.dialect().values().explain(e);
    }
  }

  /** Makes the source forget how many rows the last scan found, and what it warned of. */
  public static void clearDiagnostics(Source source) throws SQLException {
    if (source.dialect().has(Trait.DIAGNOSTICS)) {
      // MariaDB keeps its warnings until a statement reads a table.
      new Queries(source.connection()).run("SELECT 1 FROM (SELECT 1) dx_none WHERE 1 = 0");
    }
  }

  /** Reads through the real driver's own result. */
  public KeptRows query(Request request, Sql sql, long maxRows, int fetchSize, boolean scrollable)
      throws SQLException {
    SessionScan inSession = scan.in(source.dialect());
    try {
      return inSession.open(
          request.wire().query(sql, maxRows, fetchSize, scrollable), request.execution());
    } catch (SQLException e) {
      throw source.dialect().values().explain(e);
    }
  }
}
