package io.dxtransform.gateway.postgres.wire;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/**
 * The cells of a DataRow, in place in the buffer that it was read into. It serves row after row.
 */
public final class DataRow {
  private byte[] bytes = new byte[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];
  private int size;

  /** Takes the message whose body starts at a position. */
  public DataRow wrap(byte[] buffer, int from) {
    bytes = buffer;
    size = ByteConverter.int2(buffer, from);
    if (starts.length < size) {
      starts = new int[size];
      lengths = new int[size];
    }
    int at = from + Short.BYTES;
    for (int i = 0; i < size; i++) {
      lengths[i] = ByteConverter.int4(buffer, at);
      starts[i] = at + Integer.BYTES;
      at = starts[i] + Math.max(0, lengths[i]);
    }
    return this;
  }

  public int size() {
    return size;
  }

  public boolean isNull(int index) {
    return lengths[index] < 0;
  }

  public @Nullable String text(int index) {
    return isNull(index)
        ? null
        : new String(bytes, starts[index], lengths[index], StandardCharsets.UTF_8);
  }

  public byte @Nullable [] copy(int index) {
    return isNull(index)
        ? null
        : Arrays.copyOfRange(bytes, starts[index], starts[index] + lengths[index]);
  }

  /** Gives a cell to a sink, as it is. */
  public void pass(int index, RowSink sink) {
    sink.cell(bytes, starts[index], lengths[index]);
  }
}
