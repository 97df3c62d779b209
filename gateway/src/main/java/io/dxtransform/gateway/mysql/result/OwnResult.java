package io.dxtransform.gateway.mysql.result;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import java.io.IOException;
import java.util.List;

/** A result that the gateway makes itself, in the client's character set. No cell is NULL. */
public final class OwnResult {
  private static final int WIDTH = 1024;

  private OwnResult() {}

  public static ColumnDefinition text(String label, CharacterSet charset) {
    return new ColumnDefinition(label.getBytes(US_ASCII))
        .retype(
            ColumnTypes.VAR_STRING,
            WIDTH,
            0,
            charset.defaultCollation(),
            ColumnDefinition.NOT_NULL);
  }

  /** It can be in a result of the text protocol only. */
  public static ColumnDefinition number(String label) {
    return new ColumnDefinition(label.getBytes(US_ASCII))
        .retype(
            ColumnTypes.LONG, 4, 0, ColumnDefinition.BINARY_COLLATION, ColumnDefinition.NOT_NULL);
  }

  public static Reply write(
      RelayedSession relay,
      List<ColumnDefinition> columns,
      List<List<String>> rows,
      CharacterSet charset,
      boolean binary)
      throws IOException {
    relay.writeHeader(columns);
    relay.client().writeEof(relay.done());
    for (List<String> cells : rows) {
      PayloadBuilder row = relay.client().packet();
      row.zeros(binary ? 1 + RowCells.bitmapBytes(columns.size()) : 0);
      cells.forEach(cell -> row.encodedBytes(charset.encode(cell)));
      relay.client().write(row);
    }
    return Reply.afterRows(relay.done(), rows.size());
  }
}
