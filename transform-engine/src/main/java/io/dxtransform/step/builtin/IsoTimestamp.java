package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import io.dxtransform.value.BadValue;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A date or timestamp as text in ISO's format, as it stands in an array or in JSON. */
final class IsoTimestamp {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
              + "(?:Z|[+-]\\d\\d(?::?\\d\\d){0,2})?)?");
  private static final DateTimeFormatter FULL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT);
  private static final int DATE_LENGTH = 10;

  /** What the clock shows, without any offset. */
  final DateColumn value;

  private final String text;
  private final int clockLength;

  IsoTimestamp(String text) {
    this.text = text;
    Matcher parts = FORM.matcher(text);
    try {
      if (!parts.matches()) {
        throw new DateTimeException("another form");
      }
      LocalTime time =
          parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
      LocalDateTime clock = LocalDate.parse(parts.group(1)).atTime(time);
      value = DateColumn.ofClock(clock, DateColumn.DateType.DATETIME);
    } catch (DateTimeException e) {
      throw new BadValue("a value in it is not a date or timestamp in ISO's format");
    }
    clockLength = Math.max(DATE_LENGTH, parts.end(2));
  }

  /** Spells another date as this one is spelled, with the same offset. */
  String print(Column date) {
    LocalDateTime clock =
        Objects.requireNonNull(((DateColumn) date).asTimestamp()).toLocalDateTime();
    char[] chars = text.toCharArray();
    FULL.format(clock).getChars(0, clockLength, chars, 0);
    if (clockLength > DATE_LENGTH) {
      chars[DATE_LENGTH] = text.charAt(DATE_LENGTH);
    }
    return new String(chars);
  }
}
