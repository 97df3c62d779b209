package io.dxtransform.step;

import io.dxtransform.value.BadValue;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Checks text for an interval column, and spells it as the source does. */
final class IntervalText {
  private static final List<String> FIELDS =
      Arrays.asList("year", "month", "day", "hour", "minute", "second");
  private static final Pattern TYPE =
      Pattern.compile(
          "(?i)interval(?: (year|month|day|hour|minute|second))?(?:\\((\\d+)(?:, ?(\\d))?\\))?(?: to (\\w+)(?:\\((\\d)\\))?)?");

  /** PostgreSQL's own style and its longer units, as in {@code 1 year -2 days +03:04:05.6}. */
  private static final Pattern POSTGRES =
      Pattern.compile(
          "(?i)(?=.)"
              + amount("years?")
              + amount("mon(?:th)?s?")
              + amount("weeks?")
              + amount("days?")
              + "(?:"
              + amount("hours?")
              + amount("min(?:ute)?s?")
              + amount("sec(?:ond)?s?")
              + "|([+-]?)(\\d{1,9}):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d{1,6})?))?)");

  private static final long SECOND = 1_000_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;

  private IntervalText() {}

  private static String amount(String unit) {
    return "(?:([+-]?\\d{1,8}) " + unit + "(?: |$))?";
  }

  /** The check for a type, which PostgreSQL spells in lower case and H2 in upper; else null. */
  static @Nullable UnaryOperator<String> checkFor(String spelling) {
    Matcher type = TYPE.matcher(spelling.toLowerCase(Locale.ROOT));
    if (!type.matches()) {
      return null;
    }
    String last = type.group(4) == null ? type.group(1) : type.group(4);
    int end = FIELDS.indexOf(last == null ? "second" : last);
    if (spelling.startsWith("INTERVAL")) {
      int scale = number(type, type.group(4) == null ? 3 : 5, 6);
      return standard(FIELDS.indexOf(type.group(1)), end, number(type, 2, 2), scale);
    }
    int scale = number(type, type.group(4) == null ? 2 : 5, 6);
    return text -> postgres(text, end, scale);
  }

  private static int number(Matcher matcher, int group, int fallback) {
    return matcher.group(group) == null ? fallback : Integer.parseInt(matcher.group(group));
  }

  /** Takes {@code INTERVAL '1 02:03' DAY TO MINUTE}, or only what stands in its quotes. */
  private static UnaryOperator<String> standard(int start, int end, int precision, int scale) {
    String[] later = {"", "-(?:\\d|1[01])", "", " (?:[01]\\d|2[0-3])", ":[0-5]\\d", ":[0-5]\\d"};
    String fraction = end == 5 && scale > 0 ? "(?:\\.\\d{0," + (scale - 1) + "}[1-9])?" : "";
    Pattern fields =
        Pattern.compile(
            "-?(?:0|[1-9]\\d{0,"
                + (precision - 1)
                + "})"
                + StringUtils.join(later, "", start + 1, end + 1)
                + fraction);
    String suffix =
        ("' " + FIELDS.get(start) + (end > start ? " to " + FIELDS.get(end) : ""))
            .toUpperCase(Locale.ROOT);
    return text -> {
      String value = StringUtils.removeEnd(StringUtils.removeStart(text, "INTERVAL '"), suffix);
      require(fields.matcher(value).matches());
      return "INTERVAL '" + value + suffix;
    };
  }

  private static String postgres(String text, int lastField, int scale) {
    Matcher parts = POSTGRES.matcher(text);
    require(parts.matches());
    int months = 12 * number(parts, 1, 0) + number(parts, 2, 0);
    int days = 7 * number(parts, 3, 0) + number(parts, 4, 0);
    long micros =
        HOUR * number(parts, 5, 0) + MINUTE * number(parts, 6, 0) + SECOND * number(parts, 7, 0);
    if (parts.group(9) != null) {
      String seconds = Objects.toString(parts.group(11), "0");
      micros =
          HOUR * number(parts, 9, 0)
              + MINUTE * number(parts, 10, 0)
              + new BigDecimal(seconds).movePointRight(6).longValue();
      micros = parts.group(8).equals("-") ? -micros : micros;
    }
    // The type drops whatever is finer than its last field.
    long[] finest = {
      Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, HOUR, MINUTE, (long) Math.pow(10, 6 - scale)
    };
    micros -= micros % finest[lastField];
    return print(lastField > 0 ? months : months - months % 12, lastField > 1 ? days : 0, micros);
  }

  private static String print(int months, int days, long micros) {
    StringJoiner text = new StringJoiner(" ");
    int[] amounts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    // A positive part shows its sign only after a negative one.
    String plus = "";
    for (int i = 0; i < amounts.length; i++) {
      if (amounts[i] != 0) {
        text.add(
            (amounts[i] > 0 ? plus : "") + amounts[i] + units[i] + (amounts[i] == 1 ? "" : "s"));
        plus = amounts[i] < 0 ? "+" : "";
      }
    }
    if (micros != 0 || text.length() == 0) {
      long span = Math.abs(micros);
      String rest =
          DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(span % HOUR * 1000));
      text.add(
          (micros < 0 ? "-" : plus)
              + StringUtils.leftPad(Long.toString(span / HOUR), 2, '0')
              + rest.substring(2));
    }
    return text.toString();
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new BadValue("it is not an interval as the database prints one");
    }
  }
}
