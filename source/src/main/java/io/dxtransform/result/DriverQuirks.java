package io.dxtransform.result;

/** Whose conversions a value follows, where real drivers differ and a client may well meet it. */
enum DriverQuirks {
  /** Those of pgjdbc, which also serve Calcite and any other source. */
  USUAL,
  /** It rounds to whole numbers, and has its own ways with bytes and with the date of a time. */
  H2,
  /** Its Date keeps a timestamp's time of day. */
  MARIADB,
  /** Its bytes are the server's text, which is not always what its getString gives. */
  CONNECTOR_J;

  /** The quirks of the driver that made an object. */
  static DriverQuirks of(Object real) {
    String name = real.getClass().getName();
    if (name.startsWith("org.h2.")) {
      return H2;
    } else if (name.startsWith("org.mariadb.")) {
      return MARIADB;
    }
    return name.startsWith("com.mysql.") ? CONNECTOR_J : USUAL;
  }
}
