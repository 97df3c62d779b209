package io.dxtransform.gateway.postgres.wire;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/**
 * Reads messages, each a type, a length and a body. The buffer grows only as bytes arrive, so a
 * length that a peer merely claims allocates nothing.
 */
public final class MessageReader {
  /** The type of the messages that start a connection, which have none on the wire. */
  public static final int UNTYPED = 0;

  public static final int END_OF_INPUT = -1;

  private static final int HEADER = 5;
  private static final int SMALL = 8 << 10;

  /** The size to which the buffer grows while reads fill it, as those of a long result do. */
  private static final int LARGE = 64 << 10;

  private final InputStream in;
  private byte[] buffer = new byte[SMALL];
  private int at;
  private int filled;
  private int type;

  /** The bytes of the current message that have not been read. */
  private int left;

  public MessageReader(InputStream in) {
    this.in = in;
  }

  /** Skips what is left of the current message, and gives the next one's type. */
  public int next() throws IOException {
    if (!startMessage(HEADER)) {
      return END_OF_INPUT;
    }
    type = buffer[at++] & 0xff;
    readLength();
    return type;
  }

  /** The same for a message without a type. */
  public int nextUntyped() throws IOException {
    if (!startMessage(Integer.BYTES)) {
      return END_OF_INPUT;
    }
    type = UNTYPED;
    readLength();
    return type;
  }

  private boolean startMessage(int header) throws IOException {
    if (left <= filled - at) {
      at += left;
      left = 0;
    } else {
      copyRest(OutputStream.nullOutputStream());
    }
    return fill(header);
  }

  private void readLength() throws ProtocolException {
    left = ByteConverter.int4(buffer, at) - Integer.BYTES;
    at += Integer.BYTES;
    if (left < 0) {
      throw new ProtocolException("invalid message length");
    }
  }

  /** Whether the whole of the next message has arrived. */
  public boolean hasNext() {
    int rest = filled - at - left - HEADER;
    return left <= filled - at
        && rest >= 0
        && ByteConverter.int4(buffer, at + left + 1) - Integer.BYTES <= rest;
  }

  /** Whether any byte after the current message has arrived. */
  public boolean hasMore() {
    return filled - at > left;
  }

  /** Frees the room that a long result or message took. */
  public void shrink() {
    if (buffer.length > SMALL && filled - at <= SMALL) {
      moveTo(new byte[SMALL]);
    }
  }

  /** Reads the rest of the message into the buffer, where the getters below find it. */
  public MessageReader load(long mostBytes) throws IOException {
    if (left > mostBytes) {
      throw new ProtocolException("a message is longer than the limit of " + mostBytes + " bytes");
    } else if (!fill(left)) {
      throw new EOFException();
    }
    return this;
  }

  /** Passes the current message on, whatever its size. None of it must have been read. */
  public void relay(MessageWriter out) throws IOException {
    if (left <= LARGE) {
      // A peer that fails in the middle then leaves no half of a message behind.
      load(LARGE);
    }
    copyRest(out.begin(type, left));
  }

  private void copyRest(OutputStream out) throws IOException {
    while (left > 0) {
      if (!fill(1)) {
        throw new EOFException();
      }
      int count = Math.min(left, filled - at);
      out.write(buffer, at, count);
      at += count;
      left -= count;
    }
  }

  private boolean fill(int wanted) throws IOException {
    while (filled - at < wanted) {
      if (filled == buffer.length) {
        long most = Math.max(wanted, LARGE);
        moveTo(buffer.length < most ? new byte[(int) Math.min(2L * buffer.length, most)] : buffer);
      } else if (at == filled) {
        moveTo(buffer);
      }
      int count = in.read(buffer, filled, buffer.length - filled);
      if (count < 0) {
        return false;
      }
      filled += count;
    }
    return true;
  }

  private void moveTo(byte[] target) {
    System.arraycopy(buffer, at, target, 0, filled - at);
    buffer = target;
    filled -= at;
    at = 0;
  }

  public int left() {
    return left;
  }

  /** The loaded message is in this array, from {@link #position} on. */
  public byte[] buffer() {
    return buffer;
  }

  public int position() {
    return at;
  }

  /** Moves past some bytes, and gives the position of the first. */
  public int skip(int count) throws ProtocolException {
    if (count < 0 || count > left) {
      throw new ProtocolException("invalid message format");
    }
    left -= count;
    at += count;
    return at - count;
  }

  public int int8() throws ProtocolException {
    return buffer[skip(1)] & 0xff;
  }

  /** A count or format code, without a sign. */
  public int int16() throws ProtocolException {
    return ByteConverter.int2(buffer, skip(Short.BYTES)) & 0xffff;
  }

  public int int32() throws ProtocolException {
    return ByteConverter.int4(buffer, skip(Integer.BYTES));
  }

  public byte[] bytes(int count) throws ProtocolException {
    int from = skip(count);
    return Arrays.copyOfRange(buffer, from, from + count);
  }

  /** A length and that many bytes; null for the length -1. */
  public byte @Nullable [] value() throws ProtocolException {
    int length = int32();
    return length == -1 ? null : bytes(length);
  }

  /** Text up to a NUL. Bytes that are not UTF-8 become U+FFFD. */
  public String string() throws ProtocolException {
    int length = 0;
    while (length < left && buffer[at + length] != 0) {
      length++;
    }
    return new String(buffer, skip(length + 1), length, StandardCharsets.UTF_8);
  }

  /** Fails if the message holds more than was read. */
  public void requireEnd() throws ProtocolException {
    if (left != 0) {
      throw new ProtocolException("invalid message format");
    }
  }
}
