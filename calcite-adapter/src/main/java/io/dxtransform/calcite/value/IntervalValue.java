package io.dxtransform.calcite.value;

import io.dxtransform.dialect.Times;
import java.time.Duration;
import java.time.LocalTime;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An interval. Months and days are kept apart from time, since their lengths vary. */
public final class IntervalValue implements Comparable<IntervalValue> {
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*([+-]?\\d{1,9})\\s*(year|quarter|month|mon|week|day|hour|minute|min|second|sec)s?\\s*",
          Pattern.CASE_INSENSITIVE);
  private static final int DAYS_IN_MONTH = 30;

  private final long months;
  private final long days;
  private final Duration time;

  public IntervalValue(long months, long days, Duration time) {
    this.months = months;
    this.days = days;
    this.time = time;
  }

  /** Reads text such as {@code 1 year 2 days}. */
  static IntervalValue parse(String text) {
    IntervalValue sum = new IntervalValue(0, 0, Duration.ZERO);
    Matcher part = PART.matcher(text);
    while (part.find()) {
      sum = sum.plus(unit(part.group(2)).times(Long.parseLong(part.group(1))));
      if (part.end() == text.length()) {
        return sum;
      }
    }
    throw new IllegalArgumentException();
  }

  private static IntervalValue unit(String name) {
    switch (name.substring(0, 3).toLowerCase(Locale.ROOT)) {
      case "yea":
        return new IntervalValue(12, 0, Duration.ZERO);
      case "qua":
        return new IntervalValue(3, 0, Duration.ZERO);
      case "mon":
        return new IntervalValue(1, 0, Duration.ZERO);
      case "wee":
        return new IntervalValue(0, 7, Duration.ZERO);
      case "day":
        return new IntervalValue(0, 1, Duration.ZERO);
      case "hou":
        return new IntervalValue(0, 0, Duration.ofHours(1));
      case "min":
        return new IntervalValue(0, 0, Duration.ofMinutes(1));
      default:
        return new IntervalValue(0, 0, Duration.ofSeconds(1));
    }
  }

  /** A length of time, with whole days told as days. */
  public static IntervalValue of(Duration length) {
    long days = length.abs().toDays() * (length.isNegative() ? -1 : 1);
    return new IntervalValue(0, days, length.minusDays(days));
  }

  public long months() {
    return months;
  }

  public long days() {
    return days;
  }

  public Duration time() {
    return time;
  }

  public IntervalValue plus(IntervalValue other) {
    return new IntervalValue(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        time.plus(other.time));
  }

  public IntervalValue times(long factor) {
    return new IntervalValue(
        Math.multiplyExact(months, factor),
        Math.multiplyExact(days, factor),
        time.multipliedBy(factor));
  }

  private Duration length() {
    return time.plusDays(months * DAYS_IN_MONTH + days);
  }

  @Override
  public int compareTo(IntervalValue other) {
    return length().compareTo(other.length());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IntervalValue && compareTo((IntervalValue) other) == 0;
  }

  @Override
  public int hashCode() {
    return length().hashCode();
  }

  /** As PostgreSQL prints an interval. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ");
    long[] counts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    boolean afterNegative = false;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        String sign = afterNegative && counts[i] > 0 ? "+" : "";
        text.add(sign + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
        afterNegative = counts[i] < 0;
      }
    }
    if (!time.isZero() || text.length() == 0) {
      long hours = time.abs().toHours();
      String rest = Times.CLOCK.format(LocalTime.MIDNIGHT.plus(time.abs().minusHours(hours)));
      String sign = time.isNegative() ? "-" : afterNegative ? "+" : "";
      text.add(sign + (hours < 10 ? "0" : "") + hours + rest.substring(2));
    }
    return text.toString();
  }
}
