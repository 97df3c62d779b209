package io.dxtransform.calcite;

import com.google.common.collect.Iterables;
import io.dxtransform.calcite.value.ClientValues;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.result.Description;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.Result;
import io.dxtransform.result.Value;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the result of a metadata call. */
final class MetaDataRows {
  private static final FieldType NUMBER = ClientValues.typeOf(Domain.INTEGER);
  private static final FieldType TEXT = ClientValues.typeOf(Domain.TEXT);

  private final List<Field> columns = new ArrayList<>();
  private final List<Value[]> rows = new ArrayList<>();

  /** Spaces separate the columns' names, and a # marks those of numbers. */
  MetaDataRows(String names) {
    for (String name : names.split(" ")) {
      columns.add(new Field(name.replace("#", ""), name.startsWith("#") ? NUMBER : TEXT, true));
    }
  }

  /** Columns past the given values are NULL. */
  MetaDataRows add(@Nullable Object... values) {
    rows.add(
        Arrays.stream(Arrays.copyOf(values, columns.size())).map(Value::of).toArray(Value[]::new));
    return this;
  }

  /** Sets a column of the last row. */
  MetaDataRows with(String column, Object value) {
    Iterables.getLast(rows)[Iterables.indexOf(columns, field -> field.name().equals(column))] =
        Value.of(value);
    return this;
  }

  MetaDataRows sortedBy(int column) {
    rows.sort(Comparator.comparing(row -> String.valueOf(row[column].getString())));
    return this;
  }

  ResultSet open() throws SQLException {
    return Result.detached(new ListRows(Description.of(columns), rows, null), false);
  }
}
