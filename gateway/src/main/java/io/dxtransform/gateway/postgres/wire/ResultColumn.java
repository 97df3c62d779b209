package io.dxtransform.gateway.postgres.wire;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of a RowDescription. */
public record ResultColumn(String name, int table, int number, int type, int size, int modifier) {
  /** Reads the body of a loaded RowDescription. */
  public static List<ResultColumn> readAll(MessageReader in) throws ProtocolException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int left = in.int16(); left > 0; left--) {
      columns.add(
          new ResultColumn(
              in.string(), in.int32(), in.int16(), in.int32(), in.int16(), in.int32()));
      in.int16();
    }
    return columns;
  }

  /** Writes a RowDescription, or NoData for a statement without a result. */
  public static void writeAll(
      @Nullable List<ResultColumn> columns, FormatCodes formats, MessageWriter out)
      throws IOException {
    if (columns == null) {
      out.begin('n').end();
      return;
    }
    out.begin('T').int16(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      ResultColumn column = columns.get(i);
      out.string(column.name).int32(column.table).int16(column.number);
      out.int32(column.type)
          .int16(column.size)
          .int32(column.modifier)
          .int16(formats.isBinary(i) ? 1 : 0);
    }
    out.end();
  }

  /** The same column with another one's type. */
  public ResultColumn typedAs(ResultColumn other) {
    return new ResultColumn(name, 0, 0, other.type, other.size, other.modifier);
  }
}
