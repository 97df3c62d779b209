package io.dxtransform.dialect.postgres;

import com.google.common.base.Utf8;
import io.dxtransform.database.Binding;
import io.dxtransform.database.WireParameter;
import io.dxtransform.memory.SpillFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of an {@link ArrayStage}: a short text, or a stored block that travels as bytea.
 */
abstract class ArrayParameter implements Binding, WireParameter {
  private static final int BYTEA = 17;

  /** Text whose type the server infers, so that it reads an array once and knows its size. */
  static ArrayParameter ofText(String text) {
    return new ArrayParameter() {
      @Override
      public void bind(PreparedStatement statement, int position) throws SQLException {
        statement.setObject(position, text, Types.OTHER);
      }

      @Override
      public int typeOid() {
        return 0;
      }

      @Override
      public int format() {
        return 0;
      }

      @Override
      public int length() {
        return Utf8.encodedLength(text);
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
      }
    };
  }

  /** Bytea is the one type that pgjdbc reads from a stream only as it sends it. */
  static ArrayParameter ofBlock(SpillFile.Block block) {
    return new ArrayParameter() {
      @Override
      public void bind(PreparedStatement statement, int position) throws SQLException {
        statement.setBinaryStream(position, new BlockStream(block), block.length());
      }

      @Override
      public int typeOid() {
        return BYTEA;
      }

      @Override
      public int format() {
        return 1;
      }

      @Override
      public int length() {
        return block.length();
      }

      @Override
      public void writeTo(OutputStream out) throws IOException, SQLException {
        out.write(block.read());
      }
    };
  }

  /** Holds a block in memory only from its first byte to its last, since all are bound at once. */
  private static final class BlockStream extends InputStream {
    private final SpillFile.Block block;
    private byte @Nullable [] bytes;
    private int position;

    BlockStream(SpillFile.Block block) {
      this.block = block;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int wanted) throws IOException {
      if (position == block.length()) {
        return -1;
      }
      try {
        bytes = bytes == null ? block.read() : bytes;
      } catch (SQLException e) {
        throw new IOException(e.getMessage(), e);
      }
      int count = Math.min(wanted, block.length() - position);
      System.arraycopy(bytes, position, into, offset, count);
      position += count;
      bytes = position == block.length() ? null : bytes;
      return count;
    }
  }
}
