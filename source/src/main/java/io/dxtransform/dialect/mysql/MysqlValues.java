package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DateColumn.DateType;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.database.BinaryJson;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.ColumnMapping.CellReader;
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
import java.util.function.Function;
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
  protected CellReader stepInputReader(FieldType type) {
    boolean timestamp = isTimestamp(type);
    return (row, at) -> {
      byte[] bytes = row.getBytes(at);
      String text = bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
      if (!timestamp) {
        return new StringColumn(text);
      }
      return text == null
          ? new DateColumn()
          : new DateColumn(ClockStamp.of(LocalDateTime.parse(text.replace(' ', 'T'))));
    };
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
  public @Nullable CellPrinter printer(FieldType type) throws SQLException {
    if (type.kind() != Kind.DATETIME || type.scale() == 0 || !session.results().printsMicros) {
      return super.printer(type);
    }
    CellPrinter plain = mapping(type).printer;
    return value ->
        StringUtils.substringBefore(plain.print(value), ".")
            + "."
            + StringUtils.leftPad(
                Integer.toString(Times.stamp(value).getNanos() / 1000), type.scale(), '0');
  }

  @Override
  protected UnaryOperator<String> normalizer(FieldType type) {
    if (type.kind() == Kind.OTHER && MysqlTypes.is(type, "set")) {
      return text -> MysqlTypes.inSetOrder(text, type);
    }
    return type.kind() == Kind.OTHER && MysqlTypes.is(type, "json")
        ? text -> BinaryJson.print(text, JsonNumbers::print)
        : super.normalizer(type);
  }

  /**
   * Dates are read as text, which no driver option shifts or turns to NULL. A zero date does not
   * parse, nor does a TIME that is a span of more than a day.
   */
  @Override
  protected CellReader reader(FieldType type) {
    CellReader plain = super.reader(type);
    if (MysqlTypes.is(type, "year")) {
      return (row, at) -> new LongColumn(StringUtils.left(row.getString(at), 4));
    } else if (type.kind() == Kind.DATETIME) {
      boolean shortFraction = type.scale() % 6 != 0;
      return (row, at) -> {
        String text = dateText(row, at);
        return text == null ? plain.read(row, at) : datetime(text, row, at, shortFraction);
      };
    } else if (!type.kind().isTemporal()) {
      return plain;
    }
    Function<String, Column> parser =
        type.kind() == Kind.DATE
            ? text -> DateColumn.ofClock(LocalDate.parse(text).atStartOfDay(), DateType.DATE)
            : text ->
                DateColumn.ofClock(
                    LocalTime.parse(text).atDate(LocalDate.ofEpochDay(0)), DateType.TIME);
    return (row, at) -> {
      String text = dateText(row, at);
      return text == null ? plain.read(row, at) : parser.apply(text);
    };
  }

  private Column datetime(String text, ResultSet row, int at, boolean shortFraction)
      throws SQLException {
    LocalDateTime clock = LocalDateTime.parse(text.replace(' ', 'T'));
    if (!connectorJ && shortFraction) {
      // MariaDB's driver misprints a fraction of fewer than six digits.
      clock = clock.withNano(row.getTimestamp(at).getNanos());
    }
    if (!connectorJ && followsGap(clock)) {
      // MariaDB's driver moves a time that the JVM's clock skips, even in its text.
      Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"), Locale.ROOT);
      clock = LocalDateTime.ofInstant(row.getTimestamp(at, utc).toInstant(), ZoneOffset.UTC);
    }
    return new DateColumn(ClockStamp.of(clock));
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
  protected CellPrinter textPrinter(FieldType type) {
    CellPrinter plain = super.textPrinter(type);
    boolean bit = MysqlTypes.is(type, "bit");
    if (type.kind() == Kind.BOOL) {
      String yes = bit && !connectorJ ? "true" : "1";
      String no = bit && !connectorJ ? "false" : "0";
      return value -> Boolean.TRUE.equals(value.asBoolean()) ? yes : no;
    } else if (bit) {
      return value -> printBits(new BigInteger(1, value.asBytes()));
    } else if (type.isFloating()) {
      boolean single = type.jdbcType() == Types.REAL;
      return value -> printFloat(plain.print(value), single);
    } else if (connectorJ && type.kind() == Kind.DOUBLE) {
      return value -> new BigDecimal(plain.print(value)).toString();
    }
    boolean fractional =
        (type.kind() == Kind.DATETIME || type.kind() == Kind.TIME) && type.scale() != 0;
    return fractional ? value -> padFraction(plain.print(value), type.scale()) : plain;
  }

  private String printBits(BigInteger bits) {
    return connectorJ
        ? bits.toString()
        : "b'" + StringUtils.stripStart(bits.toString(2), "0") + "'";
  }

  private String padFraction(String text, int scale) {
    String fraction = StringUtils.substringAfter(text, ".");
    return connectorJ && fraction.isEmpty()
        ? text
        : StringUtils.substringBefore(text, ".") + "." + StringUtils.rightPad(fraction, scale, '0');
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
