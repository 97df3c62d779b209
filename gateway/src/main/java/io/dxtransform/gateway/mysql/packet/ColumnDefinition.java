package io.dxtransform.gateway.mysql.packet;

/** The packet that describes a column of a result, or a parameter. Names stay in their bytes. */
public final class ColumnDefinition {
  public static final int NOT_NULL = 1;
  public static final int BLOB = 1 << 4;
  public static final int UNSIGNED = 1 << 5;
  public static final int ZEROFILL = 1 << 6;
  public static final int BINARY = 1 << 7;

  /** The collation of numbers, dates and bytes. */
  public static final int BINARY_COLLATION = 63;

  /** From this value of {@link #decimals} on, a floating-point number has no fixed scale. */
  public static final int ANY_DECIMALS = 31;

  private static final byte[] NONE = {};
  private static final byte[] CATALOG = {3, 'd', 'e', 'f', 0, 0, 0};
  private static final int FIXED_FIELDS = 12;

  public byte[] label;
  public int collation;
  public long length;
  public int type;
  public int flags;
  public int decimals;

  /** The catalog, the schema and the two names of the table, each with its length. */
  private byte[] table = CATALOG;

  private byte[] name = NONE;
  private byte[] extendedType = NONE;

  /** A computed column, which belongs to no table. */
  public ColumnDefinition(byte[] label) {
    this.label = label;
  }

  /** Reads the packet, which has MariaDB's name for the type if it is {@code extended}. */
  public ColumnDefinition(Payload packet, boolean extended) {
    for (int i = 0; i < 4; i++) {
      packet.skip(packet.encodedLength());
    }
    int end = packet.position();
    table = packet.rewind().bytes(end);
    label = packet.encodedBytes();
    name = packet.encodedBytes();
    extendedType = extended ? packet.encodedBytes() : NONE;
    packet.skip(1);
    collation = packet.int2();
    length = packet.integer(4);
    type = packet.int1();
    flags = packet.int2();
    decimals = packet.int1();
  }

  /** Gives the column another type, and keeps its names. */
  public ColumnDefinition retype(int code, long size, int scale, int collationId, int newFlags) {
    type = code;
    length = size;
    decimals = scale;
    collation = collationId;
    flags = newFlags;
    extendedType = NONE;
    return this;
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }

  public PayloadBuilder write(PayloadBuilder packet, boolean extended) {
    packet.bytes(table).encodedBytes(label).encodedBytes(name);
    if (extended) {
      packet.encodedBytes(extendedType);
    }
    packet.int1(FIXED_FIELDS).int2(collation).integer(length, 4);
    return packet.int1(type).int2(flags).int1(decimals).zeros(2);
  }
}
