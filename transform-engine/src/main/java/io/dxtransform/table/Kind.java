package io.dxtransform.table;

/** Which Column a step sees for a field. */
public enum Kind {
  LONG,
  /** Exact and floating numbers alike. */
  DOUBLE,
  STRING,
  BOOL,
  DATE,
  TIME,
  DATETIME,
  BYTES,
  /** Any other SQL type, such as uuid, json or an array. A step sees its text. */
  OTHER;

  public boolean isNumber() {
    return this == LONG || this == DOUBLE;
  }

  public boolean isTemporal() {
    return this == DATE || this == TIME || this == DATETIME;
  }
}
