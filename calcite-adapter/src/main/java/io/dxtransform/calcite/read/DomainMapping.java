package io.dxtransform.calcite.read;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.ClientValues;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.database.ColumnMapping;
import io.dxtransform.database.Database;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Times;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gives one column's values in its domain: those of the source, and those that steps wrote. */
final class DomainMapping {
  private interface Getter {
    @Nullable Object get(ResultSet row, int position) throws SQLException;
  }

  private interface Converter {
    @Nullable Object convert(Column value) throws SQLException;
  }

  private final Field field;
  private final Domain domain;
  private final Getter getter;
  private final Converter converter;

  DomainMapping(Field field, Database database) {
    Dialect dialect = database.dialect();
    ColumnMapping mapping = database.values().mapping(field.type());
    this.field = field;
    this.domain = domainOf(field.type(), dialect);
    this.converter = converter(domain, mapping);
    this.getter = dialect.rewriting() == null ? untyped() : typed(dialect, mapping);
  }

  static Domain domainOf(FieldType type, Dialect dialect) {
    String name = String.valueOf(type.sourceName()).toLowerCase(Locale.ROOT);
    // SQLite's INTEGER and REAL take eight bytes, and its driver takes DATETIME for a date.
    boolean known = dialect.rewriting() != null;
    switch (type.kind()) {
      case LONG:
        if (type.jdbcType() == Types.BIGINT) {
          return type.unsigned() ? Domain.DECIMAL : Domain.BIGINT;
        }
        return known && !type.unsigned() ? Domain.INTEGER : Domain.BIGINT;
      case DOUBLE:
        if (!type.isFloating()) {
          return Domain.DECIMAL;
        }
        return known && type.jdbcType() == Types.REAL ? Domain.REAL : Domain.DOUBLE;
      case STRING:
        boolean pads = known && !dialect.has(Trait.TRIMMED_CHARS);
        return pads && type.jdbcType() == Types.CHAR ? Domain.CHAR : Domain.TEXT;
      case BOOL:
        return Domain.BOOLEAN;
      case DATE:
        return name.equals("datetime") ? Domain.TIMESTAMP : Domain.DATE;
      case TIME:
        return Domain.TIME;
      case DATETIME:
        boolean zoned = name.endsWith(" with time zone") || name.equals("timestamptz");
        return zoned || type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE
            ? Domain.TIMESTAMPTZ
            : Domain.TIMESTAMP;
      case BYTES:
        return Domain.BYTES;
      default:
        boolean enumerated = type.jdbcType() == Types.VARCHAR || type.jdbcType() == Types.CHAR;
        return name.equals("uuid")
            ? Domain.UUID
            : enumerated || name.startsWith("enum") ? Domain.TEXT : Domain.OTHER;
    }
  }

  private Getter typed(Dialect dialect, ColumnMapping mapping) {
    if (dialect.has(Trait.ZERO_DATES)
        && (field.type().kind().isTemporal()
            || "year".equals(StringUtils.left(field.type().sourceName(), 4)))) {
      // MariaDB's driver misprints a fraction of fewer than six digits.
      boolean parses = domain == Domain.TIMESTAMP && field.type().scale() % 6 == 0;
      return (row, at) -> {
        // As text, a time is not moved by a gap in the JVM's zone.
        String text = parses ? row.getString(at) : null;
        return text != null
            ? LocalDateTime.parse(text.replace(' ', 'T'))
            : written(mapping.reader.read(row, at));
      };
    }
    switch (domain) {
      case INTEGER:
      case BIGINT:
        return (row, at) -> unlessNull(row.getLong(at), row);
      case DECIMAL:
        return (row, at) -> {
          BigDecimal number = row.getBigDecimal(at);
          return number == null ? null : Casts.plain(number);
        };
      case REAL:
        return (row, at) -> unlessNull(row.getFloat(at), row);
      case DOUBLE:
        return (row, at) -> unlessNull(row.getDouble(at), row);
      case BOOLEAN:
        return (row, at) -> unlessNull(row.getBoolean(at), row);
      case DATE:
        return (row, at) -> common(row.getObject(at, LocalDate.class));
      case TIMESTAMP:
        return (row, at) -> common(row.getObject(at, LocalDateTime.class));
      case TIMESTAMPTZ:
        return (row, at) -> {
          Temporal time = common(row.getObject(at, OffsetDateTime.class));
          return time == null ? null : Instant.from(time);
        };
      case BYTES:
        return ResultSet::getBytes;
      case TEXT:
      case OTHER:
        return ResultSet::getString;
      default:
        return (row, at) -> {
          String text = row.getString(at);
          return text == null ? null : Casts.cast(text, domain);
        };
    }
  }

  private static @Nullable Object unlessNull(Object value, ResultSet row) throws SQLException {
    return row.wasNull() ? null : value;
  }

  private static @Nullable Temporal common(@Nullable Temporal date) {
    if (date != null && !ValueCodec.isCommon(date)) {
      throw new IllegalArgumentException();
    }
    return date;
  }

  /** For a source that, like SQLite, may hold a value of any type in any column. */
  private Getter untyped() {
    if (domain == Domain.TEXT || domain == Domain.OTHER) {
      return ResultSet::getString;
    } else if (domain == Domain.BYTES) {
      return (row, at) -> row.getObject(at) == null ? null : row.getBytes(at);
    }
    boolean temporal = field.type().kind().isTemporal();
    return (row, at) -> {
      Object value = row.getObject(at);
      if (value == null) {
        return null;
      } else if (domain == Domain.BOOLEAN && value instanceof Number) {
        return Casts.cast(value.toString(), domain);
      } else if (temporal && !(value instanceof String)) {
        value = domain == Domain.TIME ? row.getTime(at) : row.getTimestamp(at);
      }
      return ClientValues.admit(value, domain);
    };
  }

  @Nullable Object read(ResultSet row, int position) throws SQLException {
    try {
      return getter.get(row, position);
    } catch (SQLException | IllegalArgumentException | DateTimeException e) {
      if (e instanceof SQLException && row.isClosed()) {
        throw e;
      }
      throw SqlState.refusal(
          "to read the column " + field.name(),
          "it holds a value that type " + domain + " lacks, such as NaN or a zero or infinite date",
          "Leave the column out, or convert it in a view");
    }
  }

  /** The value that a step wrote. */
  @Nullable Object written(Column value) throws SQLException {
    return value.getRawData() == null ? null : converter.convert(value);
  }

  private static Converter converter(Domain domain, ColumnMapping mapping) {
    switch (domain) {
      case INTEGER:
      case BIGINT:
        return Column::asLong;
      case DECIMAL:
        return value -> Casts.plain(Objects.requireNonNull(value.asBigDecimal()));
      case BOOLEAN:
        return Column::asBoolean;
      case BYTES:
        return Column::asBytes;
      case TIMESTAMPTZ:
        return value -> Times.stamp(value).toInstant();
      case DATE:
      case TIME:
      case TIMESTAMP:
        return value -> Casts.cast(Times.local(value), domain);
      default:
        return value ->
            Casts.cast(mapping.normalizer.apply(Objects.requireNonNull(value.asString())), domain);
    }
  }
}
