package io.dxtransform.dialect.h2;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.value.array.ArrayColumn;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads H2's arrays element by element, since their text does not show where an element ends. */
final class H2Arrays {
  private H2Arrays() {}

  static Column read(ResultSet row, int position) throws SQLException {
    Array array = row.getArray(position);
    return array == null
        ? new StringColumn()
        : new ArrayColumn(row.getString(position), elements(array));
  }

  private static List<?> elements(Array array) throws SQLException {
    List<@Nullable Object> elements = new ArrayList<>();
    try (ResultSet items = array.getResultSet()) {
      while (items.next()) {
        Object item = items.getObject(2);
        elements.add(item instanceof Array ? elements((Array) item) : items.getString(2));
      }
    } finally {
      array.free();
    }
    return elements;
  }
}
