package io.dxtransform.gateway.mysql.packet;

import java.util.Arrays;

/**
 * One packet's content, read from left to right. Reading past its end is a {@link MalformedPacket}.
 */
public final class Payload {
  /** The most that one packet holds. Longer content goes on in the next. */
  public static final int LONGEST = 0xFFFFFF;

  /** In the place of a length, it stands for NULL. */
  public static final int NULL = 0xFB;

  static final int OK = 0x00;
  static final int EOF = 0xFE;
  static final int ERROR = 0xFF;

  private byte[] bytes;
  private int length;
  private int at;

  public Payload(byte[] bytes) {
    this.bytes = bytes;
    this.length = bytes.length;
  }

  /** Moves on to other content, so that a row loop need not allocate. */
  Payload reset(byte[] content, int size) {
    bytes = content;
    length = size;
    at = 0;
    return this;
  }

  /** The array whose first {@link #length} bytes are the content. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public int position() {
    return at;
  }

  public int remaining() {
    return length - at;
  }

  public Payload rewind() {
    at = 0;
    return this;
  }

  /** A copy that outlasts the next read of the socket. */
  public Payload copy() {
    return new Payload(Arrays.copyOf(bytes, length));
  }

  public boolean isOk() {
    return length > 0 && bytes[0] == OK;
  }

  /** A row can start with the same byte, but is then longer. */
  public boolean isEof() {
    return length > 0 && length < 9 && bytes[0] == (byte) EOF;
  }

  boolean isError() {
    return length > 0 && bytes[0] == (byte) ERROR;
  }

  /** Moves past some bytes, and returns where they start. */
  public int skip(long count) {
    if (count < 0 || count > length - at) {
      throw new MalformedPacket();
    }
    int start = at;
    at += (int) count;
    return start;
  }

  public int peek() {
    int next = int1();
    at--;
    return next;
  }

  public int int1() {
    return bytes[skip(1)] & 0xFF;
  }

  public int int2() {
    return (int) integer(2);
  }

  public int int4() {
    return (int) integer(4);
  }

  /** An unsigned little-endian integer of this many bytes. */
  public long integer(int size) {
    int start = skip(size);
    long value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << 8 | (bytes[start + i] & 0xFF);
    }
    return value;
  }

  /** A length-encoded integer. */
  public long encodedLength() {
    int first = int1();
    if (first < NULL) {
      return first;
    }
    return switch (first) {
      case 0xFC -> integer(2);
      case 0xFD -> integer(3);
      case 0xFE -> integer(8);
      default -> throw new MalformedPacket();
    };
  }

  public byte[] bytes(long count) {
    int start = skip(count);
    return Arrays.copyOfRange(bytes, start, at);
  }

  /** A length-encoded string. */
  public byte[] encodedBytes() {
    return bytes(encodedLength());
  }

  /** The bytes up to a NUL, or to the end. */
  public byte[] terminatedBytes() {
    int end = at;
    while (end < length && bytes[end] != 0) {
      end++;
    }
    byte[] text = bytes(end - at);
    at = Math.min(at + 1, length);
    return text;
  }

  public byte[] rest() {
    return bytes(remaining());
  }
}
