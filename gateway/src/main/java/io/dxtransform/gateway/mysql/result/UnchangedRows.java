package io.dxtransform.gateway.mysql.result;

import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Payload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Rows that go to the client as the source made them. */
record UnchangedRows(RelayedSession relay, List<ColumnDefinition> columns) implements RowFilter {
  @Override
  public boolean relay(Payload row) throws SQLException, IOException {
    relay.upstream().forward(row, relay.client());
    return true;
  }
}
