package io.dxtransform.database;

import io.dxtransform.memory.BlockStore;
import io.dxtransform.memory.SpillFile;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;

/** A stage's text in UTF-8, as it grows. Unlike the JDK's streams, it takes no lock for a byte. */
public final class ByteBuilder {
  private byte[] bytes = new byte[64];
  private int length;

  public int length() {
    return length;
  }

  /** Appends a character of ASCII. */
  public ByteBuilder append(char c) {
    reserve(1);
    bytes[length++] = (byte) c;
    return this;
  }

  public void append(byte[] more, int from, int to) {
    reserve(to - from);
    System.arraycopy(more, from, bytes, length, to - from);
    length += to - from;
  }

  private void reserve(int more) {
    if (more > bytes.length - length) {
      bytes = Arrays.copyOf(bytes, Math.addExact(length + length / 2 + 16, more));
    }
  }

  /** Hands the bytes before an index to a store, and keeps the rest. */
  public SpillFile.Block moveTo(BlockStore store, int end) throws SQLException {
    SpillFile.Block block = store.add(bytes, end);
    length -= end;
    System.arraycopy(bytes, end, bytes, 0, length);
    return block;
  }

  /** Replaces the byte at an index by a character of ASCII. */
  public void set(int index, char c) {
    bytes[index] = (byte) c;
  }

  public void prepend(char c) {
    reserve(1);
    System.arraycopy(bytes, 0, bytes, 1, length++);
    set(0, c);
  }

  /** Gives up the memory that no byte takes. */
  public void trim() {
    bytes = Arrays.copyOf(bytes, length);
  }

  /** Gives the text, and leaves nothing of it here. */
  public String take() {
    String text = new String(bytes, 0, length, StandardCharsets.UTF_8);
    length = 0;
    trim();
    return text;
  }
}
