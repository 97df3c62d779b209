package io.dxtransform.result;

import io.dxtransform.database.Database;
import io.dxtransform.table.FieldType;
import io.dxtransform.value.array.ArrayColumn;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An array that a step wrote. The real driver decodes it, if the client asks for the elements. */
final class WrittenArray extends ArraySurface {
  private final ArrayColumn value;
  private final FieldType element;
  private final Database database;
  private final DriverQuirks quirks;
  private @Nullable Array real;

  WrittenArray(ArrayColumn value, FieldType element, Database database, DriverQuirks quirks) {
    this.value = value;
    this.element = element;
    this.database = database;
    this.quirks = quirks;
  }

  @Override
  Array real() throws SQLException {
    if (real == null) {
      // pgjdbc converts text to the named type. H2 takes the type from the elements' classes.
      String name = String.valueOf(element.sourceName()).replaceFirst("\\([\\d, -]+\\)", "");
      real =
          database.array(
              name, value.toArray(text -> quirks == DriverQuirks.H2 ? typed(text) : text));
    }
    return real;
  }

  private Object typed(String text) {
    switch (element.jdbcType()) {
      case Types.TINYINT:
        return Byte.valueOf(text);
      case Types.SMALLINT:
        return Short.valueOf(text);
      case Types.INTEGER:
        return Integer.valueOf(text);
      case Types.BIGINT:
        return Long.valueOf(text);
      case Types.NUMERIC:
        return new BigDecimal(text);
      case Types.REAL:
        return Float.valueOf(text);
      case Types.DOUBLE:
        return Double.valueOf(text);
      case Types.BOOLEAN:
        return Boolean.valueOf(text);
      case Types.DATE:
        return LocalDate.parse(text);
      default:
        return "UUID".equals(element.sourceName()) ? UUID.fromString(text) : text;
    }
  }

  /** Clients show an array by this text, and pgjdbc binds a foreign one by it. */
  @Override
  public String toString() {
    return String.valueOf(value.asString());
  }
}
