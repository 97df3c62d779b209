package io.dxtransform.dialect;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import java.sql.Timestamp;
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
    int seconds = TimeZone.getDefault().getOffset(stamp.getTime()) / 1000;
    String offset = seconds == 0 ? "+00" : ZoneOffset.ofTotalSeconds(seconds).getId();
    return seconds % 3600 == 0 ? offset.substring(0, 3) : offset;
  }

  /** What the clock shows at that instant in the JVM's zone, in which drivers read dates. */
  public static LocalDateTime local(Column value) {
    return stamp(value).toLocalDateTime();
  }
}
