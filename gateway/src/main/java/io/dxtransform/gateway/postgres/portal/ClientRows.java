package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.RowSink;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a result to the client as DataRow messages. */
public final class ClientRows implements RowSink {
  /** Whether a description goes ahead of the rows. */
  public enum Heading {
    NONE,
    /** As after a Describe, which gets NoData for a statement without a result. */
    ALWAYS,
    /** As in the simple protocol. */
    IF_RESULT
  }

  private final MessageWriter out;
  private final Heading heading;

  public ClientRows(MessageWriter out, Heading heading) {
    this.out = out;
    this.heading = heading;
  }

  @Override
  public void start(@Nullable List<ResultColumn> columns, FormatCodes formats) throws IOException {
    if (heading == Heading.ALWAYS || (heading == Heading.IF_RESULT && columns != null)) {
      ResultColumn.writeAll(columns, formats, out);
    }
  }

  @Override
  public MessageWriter direct() {
    return out;
  }

  @Override
  public void beginRow(int cells) {
    out.begin('D').int16(cells);
  }

  @Override
  public void cell(byte[] bytes, int from, int length) {
    out.int32(length).bytes(bytes, from, Math.max(0, length));
  }

  @Override
  public void endRow() throws IOException {
    out.end();
  }
}
