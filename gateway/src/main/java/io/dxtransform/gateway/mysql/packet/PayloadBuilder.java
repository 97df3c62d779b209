package io.dxtransform.gateway.mysql.packet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Writes one packet's content. It can be cleared and used again. */
public final class PayloadBuilder {
  private static final int USUAL = 256;

  /** A larger array is given up on {@link #clear}, so that one long value does not stay. */
  private static final int LONGEST_KEPT = 1 << 16;

  private byte[] bytes = new byte[USUAL];
  private int length;

  public PayloadBuilder clear() {
    if (bytes.length > LONGEST_KEPT) {
      bytes = new byte[USUAL];
    }
    length = 0;
    return this;
  }

  /** The array whose first {@link #length} bytes are the content. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, length);
  }

  private int extend(int count) {
    int start = length;
    length = Math.addExact(length, count);
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length, bytes.length + bytes.length / 2));
    }
    return start;
  }

  public PayloadBuilder int1(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
    return this;
  }

  public PayloadBuilder int2(int value) {
    return integer(value, 2);
  }

  public PayloadBuilder int4(int value) {
    return integer(value, 4);
  }

  /** A little-endian integer of this many bytes. */
  public PayloadBuilder integer(long value, int size) {
    int at = extend(size);
    for (int i = 0; i < size; i++) {
      bytes[at + i] = (byte) (value >>> (8 * i));
    }
    return this;
  }

  public PayloadBuilder zeros(int count) {
    int at = extend(count);
    Arrays.fill(bytes, at, length, (byte) 0);
    return this;
  }

  /** Sets one bit of a bitmap that starts at the given offset. */
  public void setBit(int offset, int bit) {
    bytes[offset + bit / 8] |= (byte) (1 << (bit % 8));
  }

  /** A length-encoded integer. */
  public PayloadBuilder encodedLength(long value) {
    if (value >= 0 && value < Payload.NULL) {
      return int1((int) value);
    } else if (value >>> 16 == 0) {
      return int1(0xFC).integer(value, 2);
    }
    return value >>> 24 == 0 ? int1(0xFD).integer(value, 3) : int1(0xFE).integer(value, 8);
  }

  public PayloadBuilder bytes(byte[] source, int from, int count) {
    int at = extend(count);
    System.arraycopy(source, from, bytes, at, count);
    return this;
  }

  public PayloadBuilder bytes(byte[] source) {
    return bytes(source, 0, source.length);
  }

  /** A length-encoded string. */
  public PayloadBuilder encodedBytes(byte[] source) {
    return encodedLength(source.length).bytes(source);
  }

  /** Text in UTF-8, with neither length nor NUL. */
  public PayloadBuilder text(String text) {
    return bytes(text.getBytes(UTF_8));
  }
}
