package io.dxtransform.dialect;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import java.sql.Timestamp;
import java.text.ParsePosition;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;
import java.util.TimeZone;

/** Wall-clock times as SQL writes them. */
public final class Times {
  public static final DateTimeFormatter CLOCK =
      new DateTimeFormatterBuilder()
          .appendPattern("HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);
  public static final DateTimeFormatter STAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("yyyy-MM-dd ")
          .append(CLOCK)
          .toFormatter(Locale.ROOT);

  private Times() {}

  /** The instant of a date Column that is not NULL. */
  public static Timestamp stamp(Column value) {
    return Objects.requireNonNull(((DateColumn) value).asTimestamp());
  }

  /** The offset of the JVM's zone at an instant, without minutes where there are none. */
  public static String offset(Timestamp stamp) {
    return offset(TimeZone.getDefault().getOffset(stamp.getTime()) / 1000);
  }

  public static String offset(int seconds) {
    String offset = seconds == 0 ? "+00" : ZoneOffset.ofTotalSeconds(seconds).getId();
    return seconds % 3600 == 0 ? offset.substring(0, 3) : offset;
  }

  /**
   * The wall-clock time of a date or timestamp. JDBC shifts one that falls in a gap of the JVM's
   * zone, so the source's text is used where it means the same instant.
   */
  public static LocalDateTime shown(java.util.Date value, String text) {
    boolean day = !(value instanceof Timestamp);
    LocalDateTime moved =
        day
            ? ((java.sql.Date) value).toLocalDate().atStartOfDay()
            : ((Timestamp) value).toLocalDateTime();
    ParsePosition end = new ParsePosition(0);
    String whole = day ? text + " 00:00:00" : text;
    Object parsed = STAMP.toFormat(LocalDateTime::from).parseObject(whole, end);
    boolean same =
        parsed != null
            && end.getIndex() == whole.length()
            && Timestamp.valueOf((LocalDateTime) parsed).getTime() == value.getTime();
    return same ? (LocalDateTime) parsed : moved;
  }

  /** What the clock shows at that instant in the JVM's zone, in which drivers read dates. */
  public static LocalDateTime local(Column value) {
    LocalDateTime given = ((DateColumn) value).givenClock();
    return given == null ? stamp(value).toLocalDateTime() : given;
  }
}
