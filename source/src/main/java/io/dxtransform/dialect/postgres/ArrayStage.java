package io.dxtransform.dialect.postgres;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Binding;
import io.dxtransform.database.ByteBuilder;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.database.WireParameter;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.memory.SpillFile;
import io.dxtransform.table.Kind;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stage as one array parameter for each column. A large one is cut into batches of rows, whose
 * arrays wait in a {@link BlockStore}, so that neither side parses or holds one huge value.
 *
 * <pre>
 * SELECT unnest(?::int8[]) AS v0
 *
 * SELECT * FROM (
 *   SELECT unnest(convert_from(c0, 'UTF8')::int8[]) AS v0,
 *     generate_series(1, n) AS dx_row, generate_series(1, 45000)
 *   FROM (VALUES (50000, ?::bytea), (40000, ?::bytea)) dx_batches (n, c0)
 * ) dx_padded WHERE dx_row IS NOT NULL LIMIT 90000
 * </pre>
 *
 * <p>The planner cannot count the arrays' elements, so the second series tells it their average.
 * That pads a short batch with rows of NULLs, which the first series marks. LIMIT keeps the stage
 * out of parallel workers, which would get the arrays as text. A UNION ALL of the batches would
 * need no padding, but the server's JIT would compile each of its branches.
 */
final class ArrayStage implements Stage {
  /** Below this many rows, a plan that misjudges the stage's size costs little. */
  private static final int FEW_ROWS = 50;

  /** Stands for NULL in an array of text, where the word means NULL only under array_nulls. */
  private static final String NULL_TEXT = Long.toUnsignedString(new SecureRandom().nextLong(), 36);

  /** With arrays this long on average, a gigabyte of them stays within the count of parameters. */
  private static final long LEAST_ARRAY = 1 << 15;

  private static final AtomicLong STAGES_SENT = new AtomicLong();

  private final Dialect dialect;
  private final CellPrinter[] printers;
  private final PostgresSettings settings;
  private final List<SubqueryColumn> columns;
  private final BlockStore store;
  private final ByteBuilder[] arrays;
  private final List<Batch> batches = new ArrayList<>();
  private final BitSet withNulls = new BitSet();

  /** A column of a type whose own text may hold NULL elements, and does hold the word; or -1. */
  private int withNullElements = -1;

  private long rows;
  private int gatheredRows;
  private long gatheredBytes;
  private long storedBytes;

  ArrayStage(
      Dialect dialect,
      ValueCodec codec,
      PostgresSettings settings,
      List<SubqueryColumn> columns,
      BlockStore store) {
    this.dialect = dialect;
    this.printers = codec.printers(columns);
    this.settings = settings;
    this.columns = columns;
    this.store = store;
    arrays = new ByteBuilder[columns.size()];
    Arrays.setAll(arrays, i -> new ByteBuilder());
  }

  @Override
  public @Nullable Object cell(int index, ResultSet row, int position) throws SQLException {
    return row.getString(position);
  }

  @Override
  public @Nullable Object cell(int index, Column value) {
    return value.getRawData() == null ? null : printers[index].print(value);
  }

  private Kind kind(int index) {
    return columns.get(index).type().kind();
  }

  private boolean isText(int index) {
    return kind(index) == Kind.OTHER || kind(index) == Kind.STRING;
  }

  /** Only text and bytes can print as nothing. */
  private String nullMarker(int index) {
    return isText(index) || kind(index) == Kind.BYTES ? NULL_TEXT : "";
  }

  @Override
  public void add(@Nullable Object[] cells) throws SQLException {
    gatheredBytes = 0;
    for (int i = 0; i < arrays.length; i++) {
      String text = (String) cells[i];
      if (text == null) {
        withNulls.set(i);
        text = nullMarker(i);
      } else if (kind(i) == Kind.OTHER && text.contains("NULL")) {
        withNullElements = i;
      }
      append(i, text.getBytes(StandardCharsets.UTF_8));
      gatheredBytes += arrays[i].length();
    }
    rows++;
    gatheredRows++;
    if (gatheredBytes > Math.max(store.blockSize(), LEAST_ARRAY * arrays.length)) {
      storeBatch();
    }
  }

  private void append(int index, byte[] text) throws SQLException {
    ByteBuilder array = arrays[index].append(gatheredRows > 0 ? ',' : '{').append('"');
    int copied = 0;
    for (int at = 0; at < text.length; at++) {
      if (text[at] == '"' || text[at] == '\\') {
        array.append(text, copied, at);
        array.append('\\');
        copied = at;
      } else if (text[at] == 0) {
        throw SqlState.refusal(
            "to stage the column " + columns.get(index).name(),
            "a step wrote text with a NUL, which PostgreSQL cannot hold",
            "Leave the column out, or read the table with a plain SELECT");
      }
    }
    array.append(text, copied, text.length);
    array.append('"');
  }

  private void storeBatch() throws SQLException {
    Batch batch = new Batch(gatheredRows);
    for (ByteBuilder array : arrays) {
      batch.arrays.add(array.moveTo(store, array.append('}').length()));
    }
    batches.add(batch);
    storedBytes += gatheredBytes;
    gatheredRows = 0;
    gatheredBytes = 0;
  }

  @Override
  public void finish() throws SQLException {
    if (!batches.isEmpty()) {
      if (gatheredRows > 0) {
        storeBatch();
      }
      Arrays.stream(arrays).forEach(ByteBuilder::trim);
    }
  }

  /** The builders with their slack, and then each one's string and its bytes in UTF-8. */
  @Override
  public long bytes() {
    return 3 * gatheredBytes;
  }

  @Override
  public long leastStatementBytes() {
    return storedBytes + gatheredBytes;
  }

  @Override
  public String select(List<Binding> bindings) throws SQLException {
    return select(
        parameter -> {
          bindings.add(parameter);
          return "?";
        });
  }

  @Override
  public String select(int first, List<WireParameter> parameters) throws SQLException {
    int offset = first - parameters.size() - 1;
    return select(
        parameter -> {
          parameters.add(parameter);
          return "$" + (offset + parameters.size());
        });
  }

  /** The function takes the parameters in the order of the text, and gives their placeholders. */
  private String select(Function<ArrayParameter, String> placeholder) throws SQLException {
    if (columns.isEmpty()) {
      return "SELECT FROM pg_catalog.generate_series(1, " + rows + ")";
    } else if (withNullElements >= 0 && !settings.state().arrayNulls) {
      throw SqlState.refusal(
          "to stage the column " + columns.get(withNullElements).name(),
          "under array_nulls = off its NULL elements would turn into text",
          "Set array_nulls on");
    }
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < arrays.length; i++) {
      values.add(
          Objects.requireNonNull(dialect.rewriting()).assigned("v" + i, columns.get(i))
              + " AS "
              + dialect.quote(columns.get(i).name()));
    }
    String from = batches.isEmpty() ? selectGathered(placeholder) : selectBatches(placeholder);
    // New text each time keeps the server from a generic plan, which takes any array for 10 rows.
    String unique =
        rows < FEW_ROWS && storedBytes == 0 ? "" : " /* " + STAGES_SENT.incrementAndGet() + " */";
    return "SELECT " + values + " FROM (" + from + ") dx_stage" + unique;
  }

  private String selectGathered(Function<ArrayParameter, String> placeholder) {
    StringJoiner unnests = new StringJoiner(", ", "SELECT ", "");
    for (int i = 0; i < arrays.length; i++) {
      String array = rows == 0 ? "{}" : arrays[i].append('}').take();
      unnests.add(unnest(i, placeholder.apply(ArrayParameter.ofText(array)), placeholder));
    }
    return unnests.toString();
  }

  private String selectBatches(Function<ArrayParameter, String> placeholder) {
    StringJoiner unnests = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    for (int i = 0; i < arrays.length; i++) {
      unnests.add(unnest(i, "pg_catalog.convert_from(c" + i + ", 'UTF8')", placeholder));
      names.add("c" + i);
    }
    StringJoiner values = new StringJoiner(", ");
    for (Batch batch : batches) {
      StringJoiner row = new StringJoiner(", ", "(", ")").add(String.valueOf(batch.rows));
      for (SpillFile.Block array : batch.arrays) {
        row.add(placeholder.apply(ArrayParameter.ofBlock(array)) + "::pg_catalog.bytea");
      }
      values.add(row.toString());
    }
    long average = (rows - 1) / batches.size() + 1;
    batches.clear();
    return String.format(
        "SELECT * FROM (SELECT %s, pg_catalog.generate_series(1, n) AS dx_row,"
            + " pg_catalog.generate_series(1, %s) FROM (VALUES %s) dx_batches (n, %s)) dx_padded"
            + " WHERE dx_row IS NOT NULL LIMIT %s",
        unnests, average, values, names, rows);
  }

  private String unnest(int index, String array, Function<ArrayParameter, String> placeholder) {
    String elements =
        withNulls.get(index)
            ? String.format(
                "pg_catalog.array_replace(%s::pg_catalog.text[], %s::pg_catalog.text, NULL)",
                array, placeholder.apply(ArrayParameter.ofText(nullMarker(index))))
            : array;
    String element =
        isText(index) ? "pg_catalog.text" : PostgresTypes.spelling(columns.get(index).type());
    return "pg_catalog.unnest(" + elements + "::" + element + "[]) AS v" + index;
  }

  /** Rows that have been stored, as one block for each column. */
  private static final class Batch {
    final int rows;
    final List<SpillFile.Block> arrays = new ArrayList<>();

    Batch(int rows) {
      this.rows = rows;
    }
  }
}
