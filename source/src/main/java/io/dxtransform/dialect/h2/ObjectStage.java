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

/** A stage as arrays of Java objects. H2 takes no stream of rows, so they all stay in memory. */
final class ObjectStage implements Stage {
  /** The most elements that an array may have. */
  private static final int LONGEST_ARRAY = 65536;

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
  public @Nullable Object cell(int index, ResultSet row, int position) throws SQLException {
    FieldType type = columns.get(index).type();
    if (type.kind() == Kind.BYTES) {
      return row.getBytes(position);
    } else if (type.kind() == Kind.OTHER) {
      Object value = row.getObject(position);
      return value instanceof java.sql.Array ? ((java.sql.Array) value).getArray() : value;
    }
    return row.getString(position);
  }

  @Override
  public @Nullable Object cell(int index, Column value) {
    FieldType type = columns.get(index).type();
    if (value.getRawData() == null) {
      return null;
    } else if (type.kind() == Kind.BYTES || "JSON".equals(type.sourceName())) {
      return value.asBytes();
    } else if (type.jdbcType() == Types.ARRAY) {
      return ((ArrayColumn) value).toArray(text -> text);
    }
    return printers[index].print(value);
  }

  @Override
  public void add(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      cells.get(i).add(row[i]);
    }
    bytes += Stage.bytesOf(row);
    rows++;
  }

  @Override
  public boolean isReadLazily() {
    return true;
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
