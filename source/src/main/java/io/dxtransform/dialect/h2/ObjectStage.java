package io.dxtransform.dialect.h2;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Binding;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.array.ArrayColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A stage as arrays of Java objects. */
final class ObjectStage implements Stage {
  /** The most elements that an array may have. */
  private static final int LONGEST_ARRAY = 65536;

  /** An object and H2's Value for it, apart from their contents. */
  private static final int CELL_BYTES = 64;

  private final Dialect dialect;
  private final H2Rewriting rewriting;
  private final CellPrinter[] printers;
  private final List<SubqueryColumn> columns;
  private final List<List<@Nullable Object>> cells = new ArrayList<>();
  private int rows;
  private long bytes;

  ObjectStage(Dialect dialect, ValueCodec codec, List<SubqueryColumn> columns) {
    this.dialect = dialect;
    this.rewriting = (H2Rewriting) Objects.requireNonNull(dialect.rewriting());
    this.printers = codec.printers(columns);
    this.columns = columns;
    columns.forEach(column -> cells.add(new ArrayList<>()));
  }

  @Override
  public void copy(int index, ResultSet row, int position) throws SQLException {
    FieldType type = columns.get(index).type();
    if (type.kind() == Kind.BYTES) {
      add(index, row.getBytes(position));
    } else if (type.kind() == Kind.OTHER) {
      Object value = row.getObject(position);
      add(index, value instanceof java.sql.Array ? ((java.sql.Array) value).getArray() : value);
    } else {
      add(index, row.getString(position));
    }
  }

  @Override
  public void put(int index, Column value) {
    FieldType type = columns.get(index).type();
    if (value.getRawData() == null) {
      add(index, null);
    } else if (type.kind() == Kind.BYTES || "JSON".equals(type.sourceName())) {
      add(index, value.asBytes());
    } else if (type.jdbcType() == Types.ARRAY) {
      bytes += 2L * value.getByteSize();
      add(index, ((ArrayColumn) value).toArray(text -> text));
    } else {
      add(index, printers[index].print(value));
    }
  }

  private void add(int index, @Nullable Object value) {
    cells.get(index).add(value);
    bytes += CELL_BYTES + (value instanceof String ? 2L * ((String) value).length() : 0);
    bytes += value instanceof byte[] ? ((byte[]) value).length : 0;
  }

  @Override
  public boolean isReadLazily() {
    return true;
  }

  @Override
  public void endRow() {
    rows++;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public String select(List<Binding> bindings) {
    if (columns.isEmpty()) {
      return "SELECT X AS dx_row FROM SYSTEM_RANGE(1, " + rows + ")";
    }
    String table =
        columns.stream()
            .map(
                column ->
                    dialect.quote(column.name()) + " " + rewriting.spelling(column.type()) + " = ?")
            .collect(Collectors.joining(", ", "SELECT * FROM TABLE(", ")"));
    StringJoiner parts = new StringJoiner(" UNION ALL ");
    for (int from = 0; from == 0 || from < rows; from += LONGEST_ARRAY) {
      parts.add(table);
      for (List<@Nullable Object> values : cells) {
        Object array = values.subList(from, Math.min(rows, from + LONGEST_ARRAY)).toArray();
        bindings.add((statement, position) -> statement.setObject(position, array));
      }
    }
    cells.clear();
    // See Rewriting.seeksInAnyColumn.
    return parts + rewriting.fence();
  }
}
