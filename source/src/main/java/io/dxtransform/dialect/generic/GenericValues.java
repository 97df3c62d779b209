package io.dxtransform.dialect.generic;

import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.LongColumn;
import io.dxtransform.database.ColumnMapping.CellReader;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Timestamp;

/** The values of a source of which we know only what JDBC tells. */
final class GenericValues extends ValueCodec {
  GenericValues() {
    super(false);
  }

  /** Some sources, SQLite for one, store text in a column of any type and read it as 0. */
  @Override
  protected CellReader reader(FieldType type) {
    if (type.kind() == Kind.LONG) {
      return (row, at) -> {
        String text = row.getString(at);
        return text == null ? new LongColumn() : new LongColumn(new BigInteger(text));
      };
    }
    CellReader plain = super.reader(type);
    return (row, at) -> {
      try {
        return plain.read(row, at);
      } catch (SQLException e) {
        // A source that has failed fails again here. Otherwise the message may quote the value.
        String text = row.getString(at);
        return type.kind() == Kind.DATE
            ? new DateColumn(java.sql.Date.valueOf(text))
            : new DateColumn(Timestamp.valueOf(text));
      }
    };
  }
}
