package io.dxtransform.value;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.text.ParsePosition;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.commons.lang3.time.FastDateFormat;
import org.jspecify.annotations.Nullable;

/**
 * The date formats, zone and encoding of one rules file. A script makes Columns with constructors
 * that take none of these, so a thread-local holds them while a row is in a chain.
 */
public final class Formats {
  public static final String DATETIME = "yyyy-MM-dd HH:mm:ss";
  public static final String DATE = "yyyy-MM-dd";
  public static final String TIME = "HH:mm:ss";
  public static final List<String> EXTRA = Collections.singletonList("yyyyMMdd");
  public static final Formats DEFAULT =
      new Formats(DATETIME, DATE, TIME, EXTRA, null, StandardCharsets.UTF_8);

  private static final ThreadLocal<@Nullable Formats> CURRENT = new ThreadLocal<>();

  private final DatePattern datetime;
  private final DatePattern date;
  private final DatePattern time;
  private final List<DatePattern> parsed = new ArrayList<>();
  private final @Nullable TimeZone zone;
  private final Charset encoding;

  /** A null zone follows the JVM's, which hosts change as they run. */
  public Formats(
      String datetime,
      String date,
      String time,
      List<String> extra,
      @Nullable TimeZone zone,
      Charset encoding) {
    this.datetime = new DatePattern(datetime);
    this.date = new DatePattern(date);
    this.time = new DatePattern(time);
    Collections.addAll(parsed, this.datetime, this.date, this.time);
    for (String pattern : extra) {
      parsed.add(new DatePattern(pattern));
    }
    this.zone = zone;
    this.encoding = encoding;
  }

  public static Formats current() {
    Formats formats = CURRENT.get();
    return formats == null ? DEFAULT : formats;
  }

  /** Sets this thread's formats, and returns those to restore afterwards. */
  public static @Nullable Formats setCurrent(@Nullable Formats formats) {
    Formats before = CURRENT.get();
    CURRENT.set(formats);
    return before;
  }

  /** The zone in which an instant is read and written. */
  public TimeZone zone() {
    return zone == null ? TimeZone.getDefault() : zone;
  }

  public Charset encoding() {
    return encoding;
  }

  public String formatDatetime(long millis) {
    return datetime.in(zone()).format(millis);
  }

  /** Formats a time in a summer-time gap unchanged, unless the rules give another zone. */
  public String formatSkipped(LocalDateTime clock) {
    return zone().hasSameRules(TimeZone.getDefault())
        ? datetime
            .in(TimeZone.getTimeZone("UTC"))
            .format(clock.toInstant(ZoneOffset.UTC).toEpochMilli())
        : formatDatetime(Timestamp.valueOf(clock).getTime());
  }

  /** JDBC gives a date as midnight in the JVM's zone, so another zone could change the day. */
  public String formatDate(long millis) {
    return date.in(TimeZone.getDefault()).format(millis);
  }

  public String formatTime(long millis) {
    return time.in(TimeZone.getDefault()).format(millis);
  }

  /** Reads the text by the first format that fits it. */
  public Date parse(String text, TimeZone in) {
    for (DatePattern pattern : parsed) {
      Date result = pattern.in(in).parse(text, new ParsePosition(0));
      if (result != null) {
        return result;
      }
    }
    throw new BadValue("the text is in none of the date formats");
  }

  public Date parse(String text, String pattern) {
    Date result = new DatePattern(pattern).in(zone()).parse(text, new ParsePosition(0));
    if (result == null) {
      throw new BadValue("the text is not in the given date format");
    }
    return result;
  }

  public boolean hasDefaultDatePatterns() {
    return datetime.text.equals(DATETIME) && date.text.equals(DATE) && time.text.equals(TIME);
  }

  /** Remembers its last formatter, since the zone hardly ever changes. */
  private static final class DatePattern {
    final String text;
    private volatile @Nullable FastDateFormat last;

    DatePattern(String text) {
      this.text = text;
    }

    FastDateFormat in(TimeZone zone) {
      FastDateFormat format = last;
      if (format == null || !format.getTimeZone().getID().equals(zone.getID())) {
        format = FastDateFormat.getInstance(text, zone, Locale.US);
        last = format;
      }
      return format;
    }
  }
}
