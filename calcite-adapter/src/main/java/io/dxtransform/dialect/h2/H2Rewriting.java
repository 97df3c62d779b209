package io.dxtransform.dialect.h2;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Binding;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Stage;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.array.ArrayColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Subqueries in H2, with a stage as arrays of Java objects. */
final class H2Rewriting implements Rewriting {
  /** The most elements that an array may have. */
  private static final int LONGEST_ARRAY = 65536;

  /** An object and H2's Value for it, apart from their contents. */
  private static final int CELL_BYTES = 64;

  private static final Pattern PLAIN_ARRAY =
      Pattern.compile(
          "(\\w*INT\\w*|NUMERIC|REAL|DOUBLE PRECISION|BOOLEAN|UUID|CHARACTER( VARYING)?)"
              + "(\\(.*\\))?( ARRAY(\\[\\d+])?)+");

  private final Dialect dialect;
  private final SqlWords words = new H2Words();

  H2Rewriting(Dialect dialect) {
    this.dialect = dialect;
  }

  private String spelling(FieldType type) {
    String own = type.sourceName();
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    if (own != null && !(type.kind() == Kind.STRING && unlimited && own.endsWith(")"))) {
      return own;
    } else if (type.kind() == Kind.STRING) {
      // H2 counts UTF-16 units, and CAST cuts off what does not fit.
      return unlimited ? "VARCHAR" : "VARCHAR(" + 2L * type.precision() + ")";
    } else if (type.kind() == Kind.DOUBLE && !type.isFloating()) {
      return unlimited ? "DECFLOAT" : "NUMERIC(" + type.precision() + ", " + type.scale() + ")";
    }
    return dialect.typeName(type);
  }

  @Override
  public SqlWords words() {
    return words;
  }

  @Override
  public String typed(String expression, Stage.Slot slot) {
    return "CAST(" + expression + " AS " + spelling(slot.type()) + ")";
  }

  /** Under a condition that is always false, a bare CASE would have no type. */
  @Override
  public String when(String condition, String value, Stage.Slot slot) {
    return typed(Rewriting.super.when(condition, value, slot), slot);
  }

  @Override
  public String fence() {
    return " OFFSET 0 ROWS";
  }

  @Override
  public boolean seeksInAnyColumn() {
    return true;
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return type.kind() != Kind.OTHER;
  }

  /** A step writes an array's elements as text, from which only plain types can be cast. */
  @Override
  public boolean stages(FieldType type) {
    return type.jdbcType() != Types.ARRAY || PLAIN_ARRAY.matcher(spelling(type)).matches();
  }

  @Override
  public String fetch(String column, FieldType type) {
    return column;
  }

  @Override
  public @Nullable String size(String column, FieldType type) {
    if (type.kind() == Kind.STRING) {
      return "CHAR_LENGTH(" + column + ")";
    }
    return type.kind() == Kind.BYTES ? "OCTET_LENGTH(" + column + ")" : null;
  }

  @Override
  public Stage stage(List<Stage.Slot> slots) {
    return new ObjectStage(slots);
  }

  private final class ObjectStage implements Stage {
    private final List<Slot> slots;
    private final List<List<@Nullable Object>> columns = new ArrayList<>();
    private int rows;
    private long bytes;

    ObjectStage(List<Slot> slots) {
      this.slots = slots;
      slots.forEach(slot -> columns.add(new ArrayList<>()));
    }

    @Override
    public void copy(int slot, ResultSet row, int position) throws SQLException {
      FieldType type = slots.get(slot).type();
      if (type.kind() == Kind.BYTES) {
        add(slot, row.getBytes(position));
      } else if (type.kind() == Kind.OTHER) {
        Object value = row.getObject(position);
        add(slot, value instanceof java.sql.Array ? ((java.sql.Array) value).getArray() : value);
      } else {
        add(slot, row.getString(position));
      }
    }

    @Override
    public void put(int slot, Column value) {
      FieldType type = slots.get(slot).type();
      if (value.getRawData() == null) {
        add(slot, null);
      } else if (type.kind() == Kind.BYTES || "JSON".equals(type.sourceName())) {
        add(slot, value.asBytes());
      } else if (type.jdbcType() == Types.ARRAY) {
        bytes += 2L * value.getByteSize();
        add(slot, ((ArrayColumn) value).toArray(text -> text));
      } else {
        add(slot, dialect.values().print(value, type));
      }
    }

    private void add(int slot, @Nullable Object value) {
      columns.get(slot).add(value);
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
      if (slots.isEmpty()) {
        return "SELECT X AS dx_row FROM SYSTEM_RANGE(1, " + rows + ")";
      }
      String table =
          slots.stream()
              .map(slot -> dialect.quote(slot.name()) + " " + spelling(slot.type()) + " = ?")
              .collect(Collectors.joining(", ", "SELECT * FROM TABLE(", ")"));
      StringJoiner parts = new StringJoiner(" UNION ALL ");
      for (int from = 0; from == 0 || from < rows; from += LONGEST_ARRAY) {
        parts.add(table);
        for (List<@Nullable Object> column : columns) {
          Object array = column.subList(from, Math.min(rows, from + LONGEST_ARRAY)).toArray();
          bindings.add((statement, position) -> statement.setObject(position, array));
        }
      }
      columns.clear();
      // See seeksInAnyColumn.
      return parts + fence();
    }
  }
}
