package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import java.sql.ResultSet;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A scan that is about to run in one session, and gives written values as that session sees them.
 */
public final class SessionScan {
  private final TableScan scan;
  private final Map<Integer, UnaryOperator<Column>> conversions;

  SessionScan(TableScan scan, Map<Integer, UnaryOperator<Column>> conversions) {
    this.scan = scan;
    this.conversions = conversions;
  }

  /** Reads a result of the scan's select list. Closing the rows closes it. */
  public KeptRows open(ResultSet result, Execution execution) {
    return open(result, () -> null, execution);
  }

  public KeptRows open(ResultSet first, KeptRows.Batches rest, Execution execution) {
    return new KeptRows(scan, conversions, first, rest, execution);
  }
}
