package io.dxtransform.dialect;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneRules;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.StringUtils;

/** The SQL forms of steps that most databases spell alike. */
public abstract class StandardWords implements SqlWords {
  private static final int MOST_DIGITS = 30;

  private final SessionSettings session;

  protected StandardWords(SessionSettings session) {
    this.session = session;
  }

  /** A string literal for text that holds no backslash. */
  protected static String quoted(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** Whether text reads the same between quotes in every lexical mode and to every driver. */
  protected static boolean isPlain(String value) {
    return value.chars().allMatch(c -> c >= ' ' && c <= '~' && "\\?{}".indexOf(c) < 0);
  }

  protected static String utf8Hex(String value) throws NoSqlForm {
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw new NoSqlForm("its text is not valid Unicode");
    }
    return Hex.encodeHexString(value.getBytes(StandardCharsets.UTF_8));
  }

  protected static NoSqlForm noFormFor(FieldType type) {
    return new NoSqlForm("SQL does not treat type " + type.sourceName() + " as the JVM does");
  }

  protected static String inCase(String hex, boolean upperCase) {
    return upperCase ? "UPPER(" + hex + ")" : hex;
  }

  /** Whether values of a timestamp type are instants and not wall-clock times. */
  protected abstract boolean isZoned(FieldType type);

  protected final void requireWallClock(FieldType type) throws NoSqlForm {
    requireReadable(type);
    if (type.kind() != Kind.DATE && (type.kind() != Kind.DATETIME || isZoned(type))) {
      throw noFormFor(type);
    }
  }

  /** A literal that every database takes as an exact number. */
  protected static String exact(BigDecimal number, FieldType type) throws NoSqlForm {
    if (!type.kind().isNumber() || type.isFloating()) {
      throw noFormFor(type);
    }
    if (number.precision() > MOST_DIGITS || Math.abs((long) number.scale()) > MOST_DIGITS) {
      throw new NoSqlForm("its number has too many digits");
    }
    return "(" + number.toPlainString() + ")";
  }

  @Override
  public String compareNumber(String value, FieldType type, String operator, BigDecimal number)
      throws NoSqlForm {
    return "(" + value + " " + operator + " " + exact(number, type) + ")";
  }

  @Override
  public String compareTime(String value, FieldType type, String operator, LocalDateTime time)
      throws NoSqlForm {
    requireWallClock(type);
    // The JVM compares instants, which order as the clock does except where the clock jumps.
    ZoneRules zone = session.zone().toZoneId().getRules();
    boolean sameOffset = zone.getOffset(time.minusDays(1)).equals(zone.getOffset(time.plusDays(1)));
    if (!sameOffset
        || time.getYear() < 1900
        || time.getYear() > 9999
        || !time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
      throw new NoSqlForm("the JVM's clock and SQL's disagree around its time");
    }
    return "(" + value + " " + operator + " TIMESTAMP '" + Times.STAMP.format(time) + "')";
  }

  @Override
  public String floorTo(String value, FieldType type, BigDecimal width) throws NoSqlForm {
    // H2 gives a remainder the type of the divisor.
    String step = widened(exact(width, type), type);
    String wide = widened(value, type);
    return "(" + wide + " - MOD(MOD(" + wide + ", " + step + ") + " + step + ", " + step + "))";
  }

  /** The value in a type in which rounding it down cannot overflow. */
  protected abstract String widened(String value, FieldType type) throws NoSqlForm;

  @Override
  public String truncate(String value, FieldType type, ChronoUnit unit) throws NoSqlForm {
    requireWallClock(type);
    String name = StringUtils.chop(unit.name());
    String cast = type.kind() == Kind.DATE ? "DATE" : "TIMESTAMP";
    return "CAST(DATE_TRUNC('" + name + "', CAST(" + value + " AS TIMESTAMP)) AS " + cast + ")";
  }

  @Override
  public String concat(String... texts) {
    return "(" + String.join(" || ", texts) + ")";
  }

  @Override
  public String repeat(String text, String count) {
    return "REPEAT(" + text + ", " + count + ")";
  }

  @Override
  public void requireReadable(FieldType type) throws NoSqlForm {}
}
