package io.dxtransform.gateway.mysql.packet;

/** The capability flags of the handshake. MariaDB's own take the upper half of the long. */
public final class Capabilities {
  /** MariaDB clears it to say that it has the upper half. */
  public static final long MYSQL = 1;

  public static final long FOUND_ROWS = 1 << 1;
  public static final long LONG_FLAG = 1 << 2;
  public static final long CONNECT_WITH_DB = 1 << 3;
  public static final long IGNORE_SPACE = 1 << 8;
  public static final long PROTOCOL_41 = 1 << 9;
  public static final long INTERACTIVE = 1 << 10;
  public static final long SSL = 1 << 11;
  public static final long TRANSACTIONS = 1 << 13;
  public static final long SECURE_CONNECTION = 1 << 15;
  public static final long MULTI_STATEMENTS = 1 << 16;
  public static final long MULTI_RESULTS = 1 << 17;
  public static final long PS_MULTI_RESULTS = 1 << 18;
  public static final long PLUGIN_AUTH = 1 << 19;
  public static final long CONNECT_ATTRS = 1 << 20;
  public static final long PLUGIN_AUTH_LENENC_DATA = 1 << 21;

  /** Column definitions name types such as UUID and JSON, which have no type code. */
  public static final long EXTENDED_METADATA = 1L << 35;

  /**
   * What the gateway offers with any source. Every client does without what is left out: local
   * files, compression, session tracking, query attributes, and results without EOF packets.
   */
  public static final long OFFERED =
      FOUND_ROWS
          | LONG_FLAG
          | CONNECT_WITH_DB
          | IGNORE_SPACE
          | PROTOCOL_41
          | INTERACTIVE
          | TRANSACTIONS
          | SECURE_CONNECTION
          | MULTI_STATEMENTS
          | MULTI_RESULTS
          | PS_MULTI_RESULTS
          | PLUGIN_AUTH
          | CONNECT_ATTRS
          | PLUGIN_AUTH_LENENC_DATA;

  private Capabilities() {}
}
