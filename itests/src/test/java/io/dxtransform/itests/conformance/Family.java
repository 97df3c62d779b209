package io.dxtransform.itests.conformance;

/** Types that take the same steps and operators, and whose values are written alike. */
enum Family {
  TEXT,
  INTEGER,
  DECIMAL,
  FLOAT,
  BOOLEAN,
  DATE,
  TIME,
  TIMESTAMP,
  BYTES,
  /** Has equality and order, but no more: uuid, enum, array. */
  OTHER,
  JSON;

  boolean isExactNumber() {
    return this == INTEGER || this == DECIMAL;
  }
}
