package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.database.Database;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.plan.TableScan;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A scan that is about to run in one session, and gives written values as that session sees them.
 */
public final class SessionScan {
  final List<StreamedTable> tables;
  final ValueCodec values;
  final SeenRows seen;
  private final Map<FieldType, UnaryOperator<Column>> conversions = new HashMap<>();

  /** For rows whose written values reach no client. */
  public SessionScan(TableScan scan, ValueCodec values) {
    this(Collections.singletonList(StreamedTable.of(scan)), values, 0);
  }

  private SessionScan(List<StreamedTable> tables, ValueCodec values, long maxMemory) {
    this.tables = tables;
    this.values = values;
    this.seen = new SeenRows(maxMemory);
  }

  /** Call it before the query runs, since it may have to ask the session for its settings. */
  public static SessionScan of(TableScan scan, Database session) throws SQLException {
    return of(Collections.singletonList(StreamedTable.of(scan)), session, 0);
  }

  /** The same for several tables, of whose rows the statement may remember some bytes. */
  public static SessionScan of(List<StreamedTable> tables, Database session, long maxMemory)
      throws SQLException {
    SessionScan inSession = new SessionScan(tables, session.values(), maxMemory);
    for (StreamedTable table : tables) {
      if (table.inputs.fields().length > 0) {
        session.values().requireReadable();
        table.inputs.requireSuited(session.dialect());
      }
      for (int field : table.written) {
        FieldType type = table.table.fields().get(field).type();
        UnaryOperator<Column> conversion = session.values().toSession(type);
        if (conversion != null) {
          inSession.conversions.put(type, conversion);
        }
      }
    }
    return inSession;
  }

  /** A written value of a type, as the session sees it. */
  public @Nullable Column toSession(@Nullable Column value, FieldType type) {
    return conversions.isEmpty() || value == null || value.getRawData() == null
        ? value
        : conversions.getOrDefault(type, UnaryOperator.identity()).apply(value);
  }

  /** Reads a result of the scan's select list. Closing the rows closes it. */
  public KeptRows open(ResultSet result, Execution execution) throws SQLException {
    return open(result, () -> null, execution);
  }

  public KeptRows open(ResultSet first, KeptRows.Batches rest, Execution execution)
      throws SQLException {
    return new KeptRows(this, first, rest, execution);
  }
}
