package io.dxtransform.gateway.mysql.result;

import io.dxtransform.chain.Execution;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Payload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Rows that go no faster than the rules' {@code speed} allows. */
record PacedRows(RowFilter rows, Execution execution) implements RowFilter {
  @Override
  public List<ColumnDefinition> columns() {
    return rows.columns();
  }

  @Override
  public boolean relay(Payload row) throws SQLException, IOException {
    int bytes = row.length();
    boolean sent = rows.relay(row);
    if (sent) {
      execution.pace(bytes);
    }
    return sent;
  }

  @Override
  public boolean wantsMore() {
    return rows.wantsMore();
  }

  @Override
  public void close() {
    rows.close();
  }
}
