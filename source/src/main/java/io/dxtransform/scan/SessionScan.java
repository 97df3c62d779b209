package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.database.Database;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.plan.TableScan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A scan that is about to run in one session, and gives written values as that session sees them.
 */
public final class SessionScan {
  private final TableScan scan;
  private final ValueCodec values;
  private final Map<Integer, UnaryOperator<Column>> conversions = new HashMap<>();

  /** For rows whose written values reach no client. */
  public SessionScan(TableScan scan, ValueCodec values) {
    this.scan = scan;
    this.values = values;
  }

  /** Call it before the query runs, since it may have to ask the session for its settings. */
  public static SessionScan of(TableScan scan, Database session) throws SQLException {
    SessionScan inSession = new SessionScan(scan, session.values());
    if (scan.inputs().fields().length > 0) {
      session.values().requireReadable();
      scan.inputs().requireSuited(session.dialect());
    }
    for (int field : scan.written()) {
      UnaryOperator<Column> conversion =
          session.values().toSession(scan.table().fields().get(field).type());
      if (conversion != null) {
        inSession.conversions.put(field, conversion);
      }
    }
    return inSession;
  }

  /** Reads a result of the scan's select list. Closing the rows closes it. */
  public KeptRows open(ResultSet result, Execution execution) {
    return open(result, () -> null, execution);
  }

  public KeptRows open(ResultSet first, KeptRows.Batches rest, Execution execution) {
    return new KeptRows(scan, values, conversions, first, rest, execution);
  }
}
