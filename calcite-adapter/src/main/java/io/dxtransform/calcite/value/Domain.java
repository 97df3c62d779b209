package io.dxtransform.calcite.value;

import org.jspecify.annotations.Nullable;

/** The type of a value. No domain has a precision or scale, so none can cut a value short. */
public enum Domain {
  /** Boolean. */
  BOOLEAN,
  /** A Long that fits 32 bits. */
  INTEGER,
  /** Long. */
  BIGINT,
  /** BigDecimal. */
  DECIMAL,
  /** Float. */
  REAL,
  /** Double. */
  DOUBLE,
  /** {@link CharValue}. */
  CHAR,
  /** String. */
  TEXT,
  /** LocalDate. */
  DATE,
  /** LocalDateTime. */
  TIMESTAMP,
  /** Instant. */
  TIMESTAMPTZ,
  /** LocalTime. */
  TIME,
  /** {@link IntervalValue}. */
  INTERVAL,
  /** An array of bytes. */
  BYTES,
  /** A java.util.UUID. */
  UUID,
  /** The String of a type whose order and equality only its source knows, such as json. */
  OTHER,
  /** A NULL or a parameter that nothing has given a type. */
  UNKNOWN;

  public boolean isNumber() {
    return compareTo(INTEGER) >= 0 && compareTo(DOUBLE) <= 0;
  }

  public boolean isExactNumber() {
    return compareTo(INTEGER) >= 0 && compareTo(DECIMAL) <= 0;
  }

  public boolean isText() {
    return this == CHAR || this == TEXT;
  }

  public boolean isDate() {
    return compareTo(DATE) >= 0 && compareTo(TIMESTAMPTZ) <= 0;
  }

  /** Whether there is an implicit cast to the other domain. */
  public boolean widensTo(Domain other) {
    boolean related =
        (isNumber() && other.isNumber())
            || (isText() && other.isText())
            || (isDate() && other.isDate());
    return this == other || this == UNKNOWN || (related && compareTo(other) < 0);
  }

  /** The domain of a column that holds values of both, or null. Text is read as the other type. */
  public @Nullable Domain unite(Domain other) {
    if (widensTo(other)) {
      return other;
    } else if (other.widensTo(this)) {
      return this;
    } else if (this == OTHER || other == OTHER) {
      return null;
    }
    return this == TEXT ? other : other == TEXT ? this : null;
  }

  /** The domain in which values of both are compared, or null. */
  public @Nullable Domain comparedWith(Domain other) {
    Domain united = unite(other);
    if (united == TEXT && (this == CHAR || other == CHAR)) {
      return CHAR;
    } else if (united == REAL && this != other && isNumber() && other.isNumber()) {
      return DOUBLE;
    }
    return united == OTHER ? null : united == UNKNOWN ? TEXT : united;
  }
}
