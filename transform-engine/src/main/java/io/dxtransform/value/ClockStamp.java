package io.dxtransform.value;

import java.sql.Timestamp;
import java.time.LocalDateTime;

/**
 * A timestamp without a zone whose time the JVM's clock skips, as when summer time begins. JDBC
 * moves such a time forward, and this one remembers where it was.
 */
public final class ClockStamp extends Timestamp {
  private static final long serialVersionUID = 1;
  private final LocalDateTime clock;

  private ClockStamp(Timestamp moved, LocalDateTime clock) {
    super(moved.getTime());
    setNanos(moved.getNanos());
    this.clock = clock;
  }

  /** A timestamp whose {@code toLocalDateTime} is this time, which is in the common era. */
  public static Timestamp of(LocalDateTime clock) {
    Timestamp stamp = Timestamp.valueOf(clock);
    return stamp.toLocalDateTime().equals(clock) ? stamp : new ClockStamp(stamp, clock);
  }

  @Override
  public LocalDateTime toLocalDateTime() {
    LocalDateTime kept = clock.withNano(getNanos());
    return Timestamp.valueOf(kept).getTime() == getTime() ? kept : super.toLocalDateTime();
  }
}
