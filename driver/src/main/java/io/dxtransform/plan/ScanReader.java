package io.dxtransform.plan;

import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.ReadAhead;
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

  public KeptRows open(Request request, Sql sql, int fetchSize) throws SQLException {
    Connection connection = source.connection();
    if (wasShort
        || fetchSize < LEAST_BATCH
        || !source.dialect().has(Trait.CURSORS)
        || connection.getAutoCommit()
        || connection.getHoldability() != ResultSet.CLOSE_CURSORS_AT_COMMIT) {
      return scan.open(request.wire().query(sql, 0, fetchSize, false), request.execution());
    }
    ReadAhead cursor =
        new ReadAhead(
            source, prefix -> request.wire().run(new Sql().add(prefix).add(sql)), fetchSize);
    try {
      request.working(cursor::interrupt);
      ResultSet first = Objects.requireNonNull(cursor.next());
      wasShort = cursor.isExhausted();
      return scan.open(first, cursor, request.execution());
    } catch (SQLException e) {
      cursor.close();
      throw e;
    }
  }
}
