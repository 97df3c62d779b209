package io.dxtransform.gateway.mysql.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.gateway.mysql.packet.BinaryForms;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import java.util.Arrays;
import java.util.List;

/** Where the cells are in a row of the text or the binary protocol. Columns count from 0. */
final class RowCells {
  /** A binary row's bitmap of NULLs starts with two unused bits. */
  static final int UNUSED_BITS = 2;

  private final boolean binary;
  private final int[] types;
  private final int[] decimals;
  private final boolean[] unsigned;

  /** Where each cell starts, with its length, and then where the last one ends. */
  private final int[] starts;

  /** Where each cell's content starts; -1 for NULL. */
  private final int[] contents;

  private byte[] row = {};

  RowCells(List<ColumnDefinition> columns, boolean binary) {
    this.binary = binary;
    types = new int[columns.size()];
    decimals = new int[types.length];
    unsigned = new boolean[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = columns.get(i).type;
      decimals[i] = columns.get(i).decimals;
      unsigned[i] = columns.get(i).has(ColumnDefinition.UNSIGNED);
    }
    starts = new int[types.length + 1];
    contents = new int[types.length];
  }

  static int bitmapBytes(int columns) {
    return (columns + UNUSED_BITS + 7) / 8;
  }

  /** Moves to another row. */
  void read(Payload packet) {
    row = packet.array();
    packet.rewind().skip(binary ? 1 + bitmapBytes(types.length) : 0);
    for (int i = 0; i < types.length; i++) {
      starts[i] = packet.position();
      if (binary) {
        int bit = i + UNUSED_BITS;
        boolean isNull = (row[1 + bit / 8] & (1 << (bit % 8))) != 0;
        contents[i] = isNull ? -1 : packet.skip(BinaryForms.readLength(packet, types[i]));
      } else if (packet.peek() == Payload.NULL) {
        contents[i] = -1;
        packet.skip(1);
      } else {
        contents[i] = packet.skip(packet.encodedLength());
      }
    }
    starts[types.length] = packet.position();
  }

  boolean isNull(int column) {
    return contents[column] < 0;
  }

  /** The type that the source gave a column. */
  int type(int column) {
    return types[column];
  }

  /** The content of a cell that is not NULL. */
  byte[] bytes(int column) {
    return Arrays.copyOfRange(row, contents[column], starts[column + 1]);
  }

  /** A cell that is not NULL, as the text protocol has it. Text must be in UTF-8. */
  String text(int column) {
    return binary && !ColumnTypes.isAlwaysText(types[column])
        ? BinaryForms.text(
            new Payload(bytes(column)), types[column], unsigned[column], decimals[column])
        : new String(row, contents[column], starts[column + 1] - contents[column], UTF_8);
  }

  /** Copies the cells from one column up to another, as they are. */
  void copy(int from, int to, PayloadBuilder out) {
    out.bytes(row, starts[from], starts[to] - starts[from]);
  }
}
