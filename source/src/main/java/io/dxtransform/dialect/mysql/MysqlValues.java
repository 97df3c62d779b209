package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.database.BinaryJson;
import io.dxtransform.database.Floats;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Times;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.ClockStamp;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The values of MySQL and MariaDB, as Connector/J or MariaDB's driver gives them. */
final class MysqlValues extends ValueCodec {
  private static final MathContext FLOAT_DIGITS = new MathContext(6);

  private final boolean connectorJ;
  private final MysqlSettings session;

  MysqlValues(MysqlSettings session) {
    super(false);
    this.session = session;
    this.connectorJ = session.usesConnectorJ();
  }

  private static boolean isTimestamp(FieldType type) {
    return type.kind() == Kind.DATETIME && MysqlTypes.is(type, "timestamp");
  }

  @Override
  public Column readStepInput(ResultSet row, int position, FieldType type) throws SQLException {
    byte[] bytes = row.getBytes(position);
    String text = bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    if (!isTimestamp(type)) {
      return new StringColumn(text);
    }
    return text == null
        ? new DateColumn()
        : new DateColumn(ClockStamp.of(LocalDateTime.parse(text.replace(' ', 'T'))));
  }

  @Override
  public void requireReadable() throws SQLException {
    ResultSettings now = session.results();
    if (now.isWide() || now.padsChars) {
      throw SqlState.refusal(
          "to run steps",
          now.padsChars
              ? "sql_mode holds PAD_CHAR_TO_FULL_LENGTH"
              : "character_set_results is " + now.charset,
          "Leave that setting at its default");
    }
  }

  @Override
  public @Nullable UnaryOperator<Column> toSession(FieldType type) throws SQLException {
    UnaryOperator<LocalDateTime> move =
        isTimestamp(type) ? session.results().fromGlobalZone() : null;
    return move == null
        ? null
        : value -> new DateColumn(ClockStamp.of(move.apply(Times.local(value))));
  }

  @Override
  public @Nullable Printer printer(FieldType type) throws SQLException {
    if (type.kind() != Kind.DATETIME || type.scale() == 0 || !session.results().printsMicros) {
      return super.printer(type);
    }
    return value ->
        StringUtils.substringBefore(print(value, type), ".")
            + "."
            + StringUtils.leftPad(
                Integer.toString(Times.stamp(value).getNanos() / 1000), type.scale(), '0');
  }

  @Override
  public String stored(String text, FieldType type) {
    if (type.kind() != Kind.OTHER) {
      return text;
    } else if (MysqlTypes.is(type, "set")) {
      return MysqlTypes.inSetOrder(text, type);
    }
    return MysqlTypes.is(type, "json") ? BinaryJson.print(text, JsonNumbers::print) : text;
  }

  /**
   * Dates are read as text, which no driver option shifts or turns to NULL. A zero date does not
   * parse, nor does a TIME that is a span of more than a day.
   */
  @Override
  public Column read(ResultSet row, int position, FieldType type) throws SQLException {
    if (MysqlTypes.is(type, "year")) {
      return new LongColumn(StringUtils.left(row.getString(position), 4));
    }
    String text = type.kind().isTemporal() ? dateText(row, position) : null;
    if (text == null) {
      return super.read(row, position, type);
    } else if (type.kind() == Kind.DATE) {
      return DateColumn.ofClock(LocalDate.parse(text).atStartOfDay(), DateColumn.DateType.DATE);
    } else if (type.kind() == Kind.DATETIME) {
      LocalDateTime clock = LocalDateTime.parse(text.replace(' ', 'T'));
      if (!connectorJ && type.scale() % 6 != 0) {
        // MariaDB's driver misprints a short fraction.
        clock = clock.withNano(row.getTimestamp(position).getNanos());
      }
      if (!connectorJ && followsGap(clock)) {
        // MariaDB's driver moves a time that the JVM's clock skips, even in its text.
        Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"), Locale.ROOT);
        clock =
            LocalDateTime.ofInstant(row.getTimestamp(position, utc).toInstant(), ZoneOffset.UTC);
      }
      return new DateColumn(ClockStamp.of(clock));
    }
    return DateColumn.ofClock(
        LocalTime.parse(text).atDate(LocalDate.ofEpochDay(0)), DateColumn.DateType.TIME);
  }

  private static boolean followsGap(LocalDateTime clock) {
    ZoneRules rules = ZoneId.systemDefault().getRules();
    return !rules.getOffset(clock).equals(rules.getOffset(clock.minusDays(1)));
  }

  private static @Nullable String dateText(ResultSet row, int position) throws SQLException {
    try {
      return row.getString(position);
    } catch (SQLException e) {
      if (row.isClosed()) {
        throw e;
      }
      // The driver's message quotes the value.
      throw new IllegalArgumentException("not a valid date");
    }
  }

  @Override
  public String print(Column value, FieldType type) {
    if (type.kind() == Kind.BOOL) {
      boolean truth = Boolean.TRUE.equals(value.asBoolean());
      return MysqlTypes.is(type, "bit") && !connectorJ ? String.valueOf(truth) : truth ? "1" : "0";
    }
    if (MysqlTypes.is(type, "bit")) {
      BigInteger bits = new BigInteger(1, value.asBytes());
      return connectorJ
          ? bits.toString()
          : "b'" + StringUtils.stripStart(bits.toString(2), "0") + "'";
    }
    String text = super.print(value, type);
    if (type.isFloating()) {
      return printFloat(text, type.jdbcType() == Types.REAL);
    } else if (connectorJ && type.kind() == Kind.DOUBLE) {
      return new BigDecimal(text).toString();
    }
    if (type.kind() != Kind.DATETIME && type.kind() != Kind.TIME) {
      return text;
    }
    String fraction = StringUtils.substringAfter(text, ".");
    return type.scale() == 0 || (connectorJ && fraction.isEmpty())
        ? text
        : StringUtils.substringBefore(text, ".")
            + "."
            + StringUtils.rightPad(fraction, type.scale(), '0');
  }

  /** The server prints six digits of a FLOAT. Connector/J reads them, and prints as Java does. */
  private String printFloat(String text, boolean single) {
    if (!Double.isFinite(Double.parseDouble(text))) {
      return text;
    }
    BigDecimal number = new BigDecimal(text).round(single ? FLOAT_DIGITS : MathContext.UNLIMITED);
    if (connectorJ) {
      return single ? Float.toString(number.floatValue()) : Double.toString(number.doubleValue());
    }
    return Floats.print(number, -15, 15, "e%d");
  }
}
