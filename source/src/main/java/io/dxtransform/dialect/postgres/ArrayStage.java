package io.dxtransform.dialect.postgres;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Binding;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.Kind;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A stage as one array parameter for each column. */
final class ArrayStage implements Stage {
  /** Below this many rows, a plan that misjudges the stage's size costs little. */
  private static final int FEW_ROWS = 50;

  /** Stands for NULL in an array of text, where the word means NULL only under array_nulls. */
  private static final String NULL_TEXT = Long.toUnsignedString(new SecureRandom().nextLong(), 36);

  private static final AtomicLong STAGES_SENT = new AtomicLong();

  private final Dialect dialect;
  private final CellPrinter[] printers;
  private final PostgresSettings settings;
  private final List<SubqueryColumn> columns;
  private final StringBuilder[] arrays;
  private final BitSet withNulls = new BitSet();
  private final BitSet beyondAscii = new BitSet();
  private long rows;

  ArrayStage(
      Dialect dialect, ValueCodec codec, PostgresSettings settings, List<SubqueryColumn> columns) {
    this.dialect = dialect;
    this.printers = codec.printers(columns);
    this.settings = settings;
    this.columns = columns;
    arrays = new StringBuilder[columns.size()];
    Arrays.setAll(arrays, i -> new StringBuilder("{"));
  }

  @Override
  public void copy(int index, ResultSet row, int position) throws SQLException {
    append(index, row.getString(position));
  }

  @Override
  public void put(int index, Column value) {
    append(index, value.getRawData() == null ? null : printers[index].print(value));
  }

  private boolean isText(int index) {
    Kind kind = columns.get(index).type().kind();
    return kind == Kind.OTHER || kind == Kind.STRING;
  }

  /** Only text and bytes can print as nothing. */
  private String nullMarker(int index) {
    return isText(index) || columns.get(index).type().kind() == Kind.BYTES ? NULL_TEXT : "";
  }

  private void append(int index, @Nullable String text) {
    StringBuilder array = arrays[index];
    array.append(rows > 0 ? ",\"" : "\"");
    if (text == null) {
      withNulls.set(index);
      array.append(nullMarker(index)).append('"');
      return;
    }
    int copied = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '"' || c == '\\') {
        array.append(text, copied, at).append('\\');
        copied = at;
      } else if (c > 127) {
        beyondAscii.set(index);
      }
    }
    array.append(copied == 0 ? text : text.substring(copied)).append('"');
  }

  @Override
  public void endRow() {
    rows++;
  }

  /** The builders with their slack, and then each one's string and its bytes in UTF-8. */
  @Override
  public long bytes() {
    long bytes = 0;
    for (int index = 0; index < arrays.length; index++) {
      bytes += (beyondAscii.get(index) ? 7L : 3L) * arrays[index].length();
    }
    return bytes;
  }

  @Override
  public String select(List<Binding> bindings) throws SQLException {
    if (columns.isEmpty()) {
      return "SELECT FROM pg_catalog.generate_series(1, " + rows + ")";
    }
    StringJoiner values = new StringJoiner(", ");
    StringJoiner unnests = new StringJoiner(", ");
    for (int i = 0; i < arrays.length; i++) {
      SubqueryColumn column = columns.get(i);
      String array = arrays[i].append('}').toString();
      arrays[i] = new StringBuilder();
      if (array.indexOf(0) >= 0) {
        throw SqlState.refusal(
            "to stage the column " + column.name(),
            "a step wrote text with a NUL, which PostgreSQL cannot hold",
            "Leave the column out, or read the table with a plain SELECT");
      }
      if (column.type().kind() == Kind.OTHER
          && array.contains("NULL")
          && !settings.state().arrayNulls) {
        throw SqlState.refusal(
            "to stage the column " + column.name(),
            "under array_nulls = off its NULL elements would turn into text",
            "Set array_nulls on");
      }
      bindings.add((statement, position) -> statement.setObject(position, array, Types.OTHER));
      String element = isText(i) ? "pg_catalog.text" : PostgresTypes.spelling(column.type());
      String elements = "?";
      if (withNulls.get(i)) {
        String marker = nullMarker(i);
        bindings.add((statement, position) -> statement.setString(position, marker));
        elements = "pg_catalog.array_replace(?::pg_catalog.text[], ?::pg_catalog.text, NULL)";
      }
      unnests.add("pg_catalog.unnest(" + elements + "::" + element + "[]) AS v" + i);
      values.add(
          Objects.requireNonNull(dialect.rewriting()).assigned("v" + i, column)
              + " AS "
              + dialect.quote(column.name()));
    }
    // New text each time keeps the server from a generic plan, which takes any array for 10 rows.
    String unique = rows < FEW_ROWS ? "" : " /* " + STAGES_SENT.incrementAndGet() + " */";
    return "SELECT " + values + " FROM (SELECT " + unnests + ") dx_stage" + unique;
  }
}
