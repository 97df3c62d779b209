package io.dxtransform.gateway.mysql.packet;

/** The status flags of OK and EOF packets. */
public final class StatusFlags {
  public static final int IN_TRANSACTION = 1;
  public static final int AUTOCOMMIT = 1 << 1;
  public static final int MORE_RESULTS = 1 << 3;
  public static final int CURSOR_EXISTS = 1 << 6;
  public static final int LAST_ROW_SENT = 1 << 7;
  public static final int NO_BACKSLASH_ESCAPES = 1 << 9;
  public static final int OUT_PARAMETERS = 1 << 12;
  public static final int IN_READ_ONLY_TRANSACTION = 1 << 13;

  /** Only MariaDB sets it. */
  public static final int ANSI_QUOTES = 1 << 15;

  /** Those that describe the session, and so hold until the next statement. */
  public static final int OF_SESSION =
      IN_TRANSACTION | AUTOCOMMIT | NO_BACKSLASH_ESCAPES | IN_READ_ONLY_TRANSACTION | ANSI_QUOTES;

  /** Those that a client gets. The others tell how the source ran our SQL, or of tracked state. */
  public static final int RELAYED =
      OF_SESSION | MORE_RESULTS | CURSOR_EXISTS | LAST_ROW_SENT | OUT_PARAMETERS;

  private StatusFlags() {}
}
