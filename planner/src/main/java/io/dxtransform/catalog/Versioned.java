package io.dxtransform.catalog;

import java.time.Duration;

/** A catalog's answer, with what is needed to tell later whether it still holds. */
public final class Versioned<T> {
  /** The version of a name that means nothing. */
  public static final String ABSENT = "";

  private final T value;
  private final String version;
  private final long trustNanos;
  private final boolean confirmed;

  /** An answer that must be checked again for each statement. */
  public Versioned(T value, String version) {
    this(value, version, 0, true);
  }

  private Versioned(T value, String version, long trustNanos, boolean confirmed) {
    this.confirmed = confirmed;
    this.value = value;
    this.version = version;
    this.trustNanos = trustNanos;
  }

  /** The same answer, which needs no check for this long after the last one. */
  public Versioned<T> trustedFor(Duration time) {
    return new Versioned<>(value, version, time.toNanos(), confirmed);
  }

  /** The same answer for one who asks later, and so must check it even for the first statement. */
  public Versioned<T> unconfirmed() {
    return new Versioned<>(value, version, trustNanos, false);
  }

  public boolean isConfirmed() {
    return confirmed;
  }

  public T value() {
    return value;
  }

  /** What {@link Catalog#versions} gives for as long as the answer holds. */
  public String version() {
    return version;
  }

  public long trustNanos() {
    return trustNanos;
  }
}
