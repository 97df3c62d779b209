package io.dxtransform.dialect;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.format.ClockStamp;
import io.dxtransform.step.Limits;
import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One database's ways, as seen through one connection. */
public abstract class Dialect {
  /** Rows in one round trip, where the client does not say. */
  public static final int FETCH_SIZE = 1000;

  protected final Connection connection;
  protected final Queries queries;
  private final Set<Trait> traits;

  protected Dialect(Connection connection, Set<Trait> traits) {
    this.connection = connection;
    this.queries = new Queries(connection);
    this.traits = traits;
  }

  public final boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public abstract Catalog catalog();

  public abstract Settings settings();

  /** Null for a source whose SQL we do not know well enough to rewrite. */
  public abstract @Nullable Rewriting rewriting();

  /** The name that an unquoted word stands for. */
  public abstract String fold(String word);

  /** Equal for two names exactly if they mean the same column. */
  public String columnKey(String name) {
    return name;
  }

  /** Whether a name is one of the columns that tables have without declaring them. */
  public abstract boolean isSystemColumn(String name);

  public String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public final String quote(Name name) {
    return (name.schema().isEmpty() ? "" : quote(name.schema()) + ".") + quote(name.name());
  }

  /** What metadata calls a type that a step gave. */
  public String typeName(FieldType type) {
    return JDBCType.valueOf(type.jdbcType()).getName();
  }

  /** The JDBC type that the real driver would report for a column of a type that a step gave. */
  public int jdbcType(FieldType type) {
    return type.jdbcType();
  }

  /** A cell as a step sees it. An unchecked exception means that no Column can hold it. */
  public Column read(ResultSet row, int position, FieldType type) throws SQLException {
    switch (type.kind()) {
      case LONG:
        if (type.unsigned()) {
          return new LongColumn(row.getString(position));
        }
        long number = row.getLong(position);
        return row.wasNull() ? new LongColumn() : new LongColumn(number);
      case DOUBLE:
        return decimal(row.getString(position), type);
      case BOOL:
        boolean truth = row.getBoolean(position);
        return row.wasNull() ? new BoolColumn() : new BoolColumn(truth);
      case DATE:
        LocalDate day = has(Trait.JAVA_TIME) ? row.getObject(position, LocalDate.class) : null;
        return day != null && isCommon(day)
            ? DateColumn.ofClock(day.atStartOfDay(), DateColumn.DateType.DATE)
            : new DateColumn(row.getDate(position));
      case TIME:
        return new DateColumn(row.getTime(position));
      case DATETIME:
        LocalDateTime clock =
            has(Trait.JAVA_TIME) && !Limits.isZoned(type)
                ? row.getObject(position, LocalDateTime.class)
                : null;
        return new DateColumn(
            clock != null && isCommon(clock.toLocalDate())
                ? ClockStamp.of(clock)
                : row.getTimestamp(position));
      case BYTES:
        return new BytesColumn(row.getBytes(position));
      default:
        return new StringColumn(row.getString(position));
    }
  }

  private static boolean isCommon(LocalDate day) {
    return day.getYear() >= 1 && day.getYear() <= 9999;
  }

  /** Drivers switch to exponents as they please, and a step must see the same text every time. */
  private static Column decimal(@Nullable String text, FieldType type) {
    if (text == null || (text.indexOf('E') < 0 && text.indexOf('e') < 0)) {
      return new DoubleColumn(text);
    }
    // A decimal keeps its scale, as it does in the source's own text.
    BigDecimal number = new BigDecimal(text);
    return new DoubleColumn(type.isFloating() ? number.stripTrailingZeros() : number);
  }

  /** A value that is not NULL, as this database would print it from a column of the type. */
  public String print(Column value, FieldType type) {
    switch (type.kind()) {
      case DATE:
        return Times.local(value).toLocalDate().toString();
      case TIME:
        return Times.CLOCK.format(Times.local(value));
      case DATETIME:
        return Times.STAMP.format(Times.local(value));
      case BYTES:
        return new String(value.asBytes(), StandardCharsets.UTF_8);
      default:
        return Objects.requireNonNull(value.asString());
    }
  }

  /** The fetch size at which the real driver holds only a few rows in memory. */
  public int streamingFetchSize() {
    return FETCH_SIZE;
  }

  /** Whether the real driver streams only inside a transaction. */
  public boolean streamsOnlyInTransaction() {
    return false;
  }

  /** Whether closing a result early spares the source and the network the rest of its rows. */
  public boolean stopsEarly() throws SQLException {
    return true;
  }
}
