package io.dxtransform.gateway.mysql.result;

import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Payload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** What becomes of each row of one result. */
interface RowFilter extends AutoCloseable {
  /** The columns as the client gets them. */
  List<ColumnDefinition> columns();

  /** Sends the client a row, or what is left of it, and returns whether it sent anything. */
  boolean relay(Payload row) throws SQLException, IOException;

  /** Whether a limit that the gateway counts has room for another row. */
  default boolean wantsMore() {
    return true;
  }

  @Override
  default void close() {}
}
