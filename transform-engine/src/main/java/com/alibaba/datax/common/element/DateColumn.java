package com.alibaba.datax.common.element;

import io.dxtransform.value.ClockStamp;
import io.dxtransform.value.Formats;
import java.lang.reflect.Type;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** A date, a time or both, held as epoch milliseconds and the nanoseconds beyond them. */
public class DateColumn extends PartialColumn {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private DateType subType = DateType.DATETIME;
  private int extraNanos;
  private @Nullable LocalDateTime skipped;
  private @Nullable LocalDateTime givenClock;

  /** Which of the three formats turns the value into text. */
  public enum DateType {
    DATE,
    TIME,
    DATETIME
  }

  public DateColumn() {
    this((Long) null);
  }

  public DateColumn(@Nullable Long millis) {
    super(millis, Type.DATE, millis == null ? 0 : Long.BYTES);
  }

  public DateColumn(@Nullable Date date) {
    this(date == null ? null : Long.valueOf(date.getTime()));
    if (date instanceof Timestamp) {
      extraNanos = ((Timestamp) date).getNanos() % NANOS_PER_MILLI;
    }
    if (date instanceof ClockStamp) {
      skipped = ((ClockStamp) date).toLocalDateTime();
    }
  }

  public DateColumn(java.sql.@Nullable Date date) {
    this((Date) date);
    subType = DateType.DATE;
  }

  public DateColumn(@Nullable Time time) {
    this((Date) time);
    subType = DateType.TIME;
  }

  public DateColumn(@Nullable Timestamp timestamp) {
    this((Date) timestamp);
  }

  /** A date or time without a zone, which stays as it is even if the JVM's clock skips it. */
  public static DateColumn ofClock(LocalDateTime clock, DateType subType) {
    DateColumn column = new DateColumn(ClockStamp.of(clock));
    column.subType = subType;
    column.givenClock = clock;
    return column;
  }

  /** What {@link #ofClock} was given, which saves computing it again; null for any other value. */
  public @Nullable LocalDateTime givenClock() {
    return givenClock;
  }

  public DateType getSubType() {
    return subType;
  }

  public void setSubType(DateType subType) {
    this.subType = subType;
  }

  /** The value with all the nanoseconds that it was given. */
  public @Nullable Timestamp asTimestamp() {
    Long millis = asLong();
    if (millis == null) {
      return null;
    }
    if (skipped != null) {
      return ClockStamp.of(skipped);
    }
    Timestamp timestamp = new Timestamp(millis);
    timestamp.setNanos(timestamp.getNanos() + extraNanos);
    return timestamp;
  }

  @Override
  public @Nullable Long asLong() {
    return (Long) getRawData();
  }

  @Override
  public @Nullable Date asDate() {
    Long millis = asLong();
    return millis == null ? null : new Date(millis);
  }

  @Override
  public @Nullable String asString() {
    Long millis = asLong();
    if (millis == null) {
      return null;
    }
    switch (subType) {
      case DATE:
        return Formats.current().formatDate(millis);
      case TIME:
        return Formats.current().formatTime(millis);
      default:
        return skipped == null
            ? Formats.current().formatDatetime(millis)
            : Formats.current().formatSkipped(skipped);
    }
  }
}
