package io.dxtransform.gateway.postgres.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/** Writes messages. A full buffer is sent at once, so a slow reader slows the writer down. */
public final class MessageWriter {
  private static final int SMALL = 4 << 10;
  private static final int LARGE = 64 << 10;

  private final OutputStream out;
  private final OutputStream body = new Body();
  private byte[] buffer = new byte[SMALL];
  private int size;

  /** Where the message that lacks its end starts, or -1. */
  private int start = -1;

  public MessageWriter(OutputStream out) {
    this.out = out;
  }

  /**
   * Starts a message, which is held until {@link #end}. An earlier one without an end is dropped.
   */
  public MessageWriter begin(int type) {
    dropUnfinished();
    start = size;
    return (type == MessageReader.UNTYPED ? this : int8(type)).int32(0);
  }

  /** Starts a message whose length is known. Its body goes to the stream, and it needs no end. */
  public OutputStream begin(int type, int length) {
    dropUnfinished();
    int8(type).int32(length + Integer.BYTES);
    return body;
  }

  private void dropUnfinished() {
    size = start < 0 ? size : start;
    start = -1;
  }

  public void end() throws IOException {
    // The first byte of a length is never a type's letter, in a message as short as an untyped one.
    int lengthAt = buffer[start] == 0 ? start : start + 1;
    ByteConverter.int4(buffer, lengthAt, size - lengthAt);
    start = -1;
    if (size >= LARGE / 2) {
      send();
    }
  }

  public MessageWriter int8(int value) {
    int at = take(1);
    buffer[at] = (byte) value;
    return this;
  }

  public MessageWriter int16(int value) {
    int at = take(Short.BYTES);
    ByteConverter.int2(buffer, at, value);
    return this;
  }

  public MessageWriter int32(int value) {
    int at = take(Integer.BYTES);
    ByteConverter.int4(buffer, at, value);
    return this;
  }

  public MessageWriter bytes(byte[] bytes) {
    return bytes(bytes, 0, bytes.length);
  }

  public MessageWriter bytes(byte[] bytes, int from, int length) {
    int at = take(length);
    System.arraycopy(bytes, from, buffer, at, length);
    return this;
  }

  /** A length and that many bytes; the length -1 for null. */
  public MessageWriter value(byte @Nullable [] bytes) {
    return bytes == null ? int32(-1) : int32(bytes.length).bytes(bytes);
  }

  public MessageWriter string(String text) {
    return bytes(text.getBytes(StandardCharsets.UTF_8)).int8(0);
  }

  private int take(int count) {
    if (count > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, Math.max(size + count, size + size / 2 + SMALL));
    }
    size += count;
    return size - count;
  }

  private void send() throws IOException {
    int count = size;
    size = 0;
    out.write(buffer, 0, count);
  }

  /** Sends all finished messages, and frees the room that a long result or message took. */
  public void flush() throws IOException {
    dropUnfinished();
    if (size > 0) {
      send();
    }
    buffer = buffer.length > LARGE / 4 ? new byte[SMALL] : buffer;
  }

  private final class Body extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      int8(value);
      if (size >= LARGE / 2) {
        send();
      }
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      if (length >= LARGE / 2) {
        send();
        out.write(bytes, from, length);
      } else if (bytes(bytes, from, length).size >= LARGE / 2) {
        send();
      }
    }
  }
}
