package io.dxtransform.dialect.postgres;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Binding;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Stage;
import io.dxtransform.error.SqlState;
import io.dxtransform.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Subqueries in PostgreSQL, with a stage as one array for each column. */
final class PostgresRewriting implements Rewriting {
  private static final Pattern NO_EQUALITY =
      Pattern.compile("(json|xml|point|line|lseg|box|path|polygon|circle|jsonpath)(\\[\\])?");

  /** Below this many rows, a plan that misjudges the stage's size costs little. */
  private static final int FEW_ROWS = 50;

  private final Dialect dialect;
  private final SqlWords words;
  private long stagesSent;

  PostgresRewriting(Dialect dialect, SqlWords words) {
    this.dialect = dialect;
    this.words = words;
  }

  @Override
  public SqlWords words() {
    return words;
  }

  @Override
  public String typed(String expression, Stage.Slot slot) {
    String cast = "CAST(" + expression + " AS " + PostgresTypes.spelling(slot.type()) + ")";
    String collation = slot.collation();
    return collation == null
            || !(slot.type().kind() == Kind.STRING || slot.type().kind() == Kind.OTHER)
        ? cast
        : cast + " COLLATE " + collation;
  }

  @Override
  public String fence() {
    return " OFFSET 0";
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return false;
  }

  @Override
  public boolean groups(FieldType type) {
    return !NO_EQUALITY.matcher(PostgresTypes.spelling(type)).matches();
  }

  /** Once pgjdbc turns to binary transfer, its text for other types is not the server's. */
  @Override
  public String fetch(String column, FieldType type) {
    boolean faithful = type.kind() == Kind.STRING || (type.kind().isNumber() && !type.isFloating());
    return faithful ? column : column + "::text";
  }

  @Override
  public Stage stage(List<Stage.Slot> slots) {
    return new ArrayStage(slots);
  }

  private final class ArrayStage implements Stage {
    private final List<Slot> slots;
    private final StringBuilder[] arrays;
    private long rows;

    ArrayStage(List<Slot> slots) {
      this.slots = slots;
      arrays = new StringBuilder[slots.size()];
      Arrays.setAll(arrays, i -> new StringBuilder("{"));
    }

    @Override
    public void copy(int slot, ResultSet row, int position) throws SQLException {
      append(arrays[slot], row.getString(position));
    }

    @Override
    public void put(int slot, Column value) {
      append(
          arrays[slot],
          value.getRawData() == null
              ? null
              : dialect.values().print(value, slots.get(slot).type()));
    }

    private void append(StringBuilder array, @Nullable String text) {
      if (rows > 0) {
        array.append(',');
      }
      if (text == null) {
        array.append("NULL");
      } else if (text.indexOf('"') < 0 && text.indexOf('\\') < 0) {
        array.append('"').append(text).append('"');
      } else {
        array.append('"').append(text.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
      }
    }

    @Override
    public void endRow() {
      rows++;
    }

    /** The builders with their slack, and then each one's string and its bytes. */
    @Override
    public long bytes() {
      long chars = 0;
      for (StringBuilder array : arrays) {
        chars += array.length();
      }
      return 3 * chars;
    }

    @Override
    public String select(List<Binding> bindings) throws SQLException {
      if (slots.isEmpty()) {
        return "SELECT FROM pg_catalog.generate_series(1, " + rows + ")";
      }
      StringJoiner values = new StringJoiner(", ");
      StringJoiner unnests = new StringJoiner(", ");
      for (int i = 0; i < arrays.length; i++) {
        Slot slot = slots.get(i);
        String array = arrays[i].append('}').toString();
        arrays[i] = new StringBuilder();
        if (array.indexOf(0) >= 0) {
          throw SqlState.refusal(
              "to stage the column " + slot.name(),
              "a step wrote text with a NUL, which PostgreSQL cannot hold",
              "Leave the column out, or read the table with a plain SELECT");
        }
        bindings.add((statement, position) -> statement.setObject(position, array, Types.OTHER));
        String element =
            slot.type().kind() == Kind.OTHER || slot.type().kind() == Kind.STRING
                ? "text"
                : PostgresTypes.spelling(slot.type());
        unnests.add("pg_catalog.unnest(?::" + element + "[]) AS v" + i);
        values.add(typed("v" + i, slot) + " AS " + dialect.quote(slot.name()));
      }
      // New text each time keeps the server from a generic plan, which takes any array for 10 rows.
      String unique = rows < FEW_ROWS ? "" : " /* " + ++stagesSent + " */";
      return "SELECT " + values + " FROM (SELECT " + unnests + ") dx_stage" + unique;
    }
  }
}
