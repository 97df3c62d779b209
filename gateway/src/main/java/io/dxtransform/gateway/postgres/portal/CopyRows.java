package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.RowSink;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;

/** Sends a result to the client as the CopyData messages of one of COPY's three formats. */
abstract class CopyRows implements RowSink {
  final MessageWriter out;

  /** The index of the current row's next cell. */
  int column;

  private CopyRows(MessageWriter out) {
    this.out = out;
  }

  @Override
  public void beginRow(int cells) {
    out.begin('d');
    column = 0;
  }

  /** Writes what follows the last row. */
  void finish() throws IOException {}

  /** The cells as they are, each after its length. */
  static final class Binary extends CopyRows {
    private byte[] header =
        "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

    Binary(MessageWriter out) {
      super(out);
    }

    /** Clients expect the header in the first row's message. */
    @Override
    public void beginRow(int cells) {
      out.begin('d').bytes(header).int16(cells);
      header = ArrayUtils.EMPTY_BYTE_ARRAY;
    }

    @Override
    public void cell(byte[] bytes, int from, int length) {
      out.int32(length).bytes(bytes, from, Math.max(0, length));
    }

    @Override
    public void endRow() throws IOException {
      out.end();
    }

    @Override
    void finish() throws IOException {
      beginRow(-1);
      endRow();
    }
  }

  /** A line for each row. The server allows only ASCII for the special characters. */
  private abstract static class Lines extends CopyRows {
    final byte delimiter;
    final byte[] nullText;

    Lines(MessageWriter out, byte delimiter, byte[] nullText) {
      super(out);
      this.delimiter = delimiter;
      this.nullText = nullText;
    }

    @Override
    public void cell(byte[] bytes, int from, int length) {
      if (column > 0) {
        out.int8(delimiter);
      }
      if (length < 0) {
        out.bytes(nullText);
      } else {
        write(bytes, from, from + length);
      }
      column++;
    }

    abstract void write(byte[] bytes, int from, int to);

    @Override
    public void endRow() throws IOException {
      out.int8('\n').end();
    }
  }

  /** The format text, which has a backslash before each special character. */
  static final class Text extends Lines {
    /** For each byte, what follows its backslash; 0 if it needs none. */
    private final byte[] escapes = new byte[256];

    Text(MessageWriter out, byte delimiter, byte[] nullText) {
      super(out, delimiter, nullText);
      escapes[delimiter & 0xff] = delimiter;
      escapes['\\'] = '\\';
      System.arraycopy("btnvfr".getBytes(StandardCharsets.US_ASCII), 0, escapes, '\b', 6);
    }

    @Override
    void write(byte[] bytes, int from, int to) {
      int copied = from;
      for (int at = from; at < to; at++) {
        byte escape = escapes[bytes[at] & 0xff];
        if (escape != 0) {
          out.bytes(bytes, copied, at - copied).int8('\\').int8(escape);
          copied = at + 1;
        }
      }
      out.bytes(bytes, copied, to - copied);
    }
  }

  /** The format csv, which quotes a cell that holds a special character or looks like NULL. */
  static final class Csv extends Lines {
    private final byte quote;
    private final byte escape;
    private final boolean[] forced;

    Csv(
        MessageWriter out,
        byte delimiter,
        byte[] nullText,
        byte quote,
        byte escape,
        boolean[] forced) {
      super(out, delimiter, nullText);
      this.quote = quote;
      this.escape = escape;
      this.forced = forced;
    }

    @Override
    void write(byte[] bytes, int from, int to) {
      if (!needsQuotes(bytes, from, to)) {
        out.bytes(bytes, from, to - from);
        return;
      }
      out.int8(quote);
      for (int at = from; at < to; at++) {
        if (bytes[at] == quote || bytes[at] == escape) {
          out.int8(escape);
        }
        out.int8(bytes[at]);
      }
      out.int8(quote);
    }

    private boolean needsQuotes(byte[] bytes, int from, int to) {
      for (int at = from; at < to; at++) {
        if (bytes[at] == delimiter
            || bytes[at] == quote
            || bytes[at] == '\n'
            || bytes[at] == '\r') {
          return true;
        }
      }
      // Alone on its line, a backslash and a dot would end the data.
      boolean looksLikeTheEnd =
          forced.length == 1 && to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == '.';
      return forced[column]
          || looksLikeTheEnd
          || Arrays.equals(bytes, from, to, nullText, 0, nullText.length);
    }
  }
}
