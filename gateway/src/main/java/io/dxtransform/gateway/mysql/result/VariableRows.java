package io.dxtransform.gateway.mysql.result;

import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.sql.ServerVariables;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The rows of SHOW VARIABLES, without those that {@link ServerVariables} withholds. */
record VariableRows(RelayedSession relay, List<ColumnDefinition> columns, RowCells cells)
    implements RowFilter {
  VariableRows(RelayedSession relay, List<ColumnDefinition> columns, boolean binary) {
    this(relay, columns, new RowCells(columns, binary));
  }

  @Override
  public boolean relay(Payload row) throws SQLException, IOException {
    cells.read(row);
    boolean shown = !ServerVariables.isWithheld(cells.text(0));
    if (shown) {
      relay.client().write(row);
    }
    return shown;
  }
}
