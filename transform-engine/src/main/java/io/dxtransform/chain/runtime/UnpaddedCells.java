package io.dxtransform.chain.runtime;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.chain.Cells;
import java.sql.SQLException;
import java.util.BitSet;
import org.apache.commons.lang3.StringUtils;

/**
 * Strips the padding of CHAR(n) values. SQL ignores it in comparisons, and whether a source sends
 * it depends on the database and the session, so no step may see it.
 */
final class UnpaddedCells implements Cells {
  private final Cells source;
  private final BitSet padded;

  UnpaddedCells(Cells source, BitSet padded) {
    this.source = source;
    this.padded = padded;
  }

  @Override
  public Column read(int field) throws SQLException {
    Column value = source.read(field);
    return padded.get(field)
        ? new StringColumn(StringUtils.stripEnd(value.asString(), " "))
        : value;
  }
}
