package io.dxtransform.dialect;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;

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

  /** What the clock shows at that instant in the JVM's zone, in which drivers read dates. */
  public static LocalDateTime local(Column value) {
    return stamp(value).toLocalDateTime();
  }
}
