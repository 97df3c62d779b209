package io.dxtransform.gateway.postgres.query;

import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.database.ColumnMapping;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.gateway.postgres.wire.BinaryValues;
import io.dxtransform.gateway.postgres.wire.DataRow;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.plan.StepInputs;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.step.SourceCells;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Tuple;

/**
 * How to read the cells that a plan's steps need, and how to write those that they change. Such
 * cells are fetched as text, whatever the client wants. All others pass in the client's format,
 * unread.
 */
final class StreamedCells {
  final StreamPlan plan;
  final int fetched;

  /** For each of the client's columns; null where the source's cell always stands. */
  final @Nullable StreamedColumn[] columns;

  final CellPrinter[] printers;

  private final Relay relay;
  private final List<ResultColumn> fetchedColumns;
  private final BitSet asText = new BitSet();
  private final List<@Nullable Function<String, byte[]>> encoders = new ArrayList<>();

  /** pgjdbc parses the cells that are not text, in a result of this one row. */
  private final Tuple row;

  private @Nullable ResultSet result;

  StreamedCells(
      Relay relay, StreamPlan plan, List<ResultColumn> fetchedColumns, List<ResultColumn> shown)
      throws SQLException {
    this.relay = relay;
    this.plan = plan;
    this.fetchedColumns = fetchedColumns;
    fetched = fetchedColumns.size();
    row = new Tuple(fetched);
    columns = plan.columns.toArray(new StreamedColumn[0]);
    printers = new CellPrinter[columns.length];
    shown.forEach(column -> encoders.add(BinaryValues.encoder(column.type())));
    ValueCodec values = relay.source().database().values();
    for (StreamedTable table : plan.tables) {
      for (int field : table.inputs.fields()) {
        fetchAsText(table.inputs.position(field) - 1, table.inputs.type(field));
      }
    }
    for (int i = 0; i < columns.length; i++) {
      StreamedColumn column = columns[i];
      if (column != null) {
        fetchAsText(i, column.type);
        printers[i] =
            Objects.requireNonNullElse(
                values.printer(column.type), values.mapping(column.type).printer);
      }
    }
  }

  /** An enum's or citext's OID differs between databases. Its bytes are its text. */
  private void fetchAsText(int index, FieldType type) {
    asText.set(index);
    boolean textual =
        type.jdbcType() == Types.VARCHAR
            || String.valueOf(type.sourceName()).matches("(.*\\.)?citext");
    if (index < columns.length && encoders.get(index) == null && textual) {
      encoders.set(index, BinaryValues.TEXT);
    }
  }

  /** Whether we can write each cell that we must, in these formats. */
  boolean canWrite(FormatCodes formats) {
    for (int i = asText.nextSetBit(0); i >= 0 && i < columns.length; i = asText.nextSetBit(i + 1)) {
      if (formats.isBinary(i) && encoders.get(i) == null) {
        return false;
      }
    }
    return true;
  }

  /** The formats to ask the source for. */
  FormatCodes fetchedIn(FormatCodes formats) {
    if (formats.equals(FormatCodes.TEXT)) {
      return formats;
    }
    boolean[] binary = new boolean[fetched];
    for (int i = 0; i < columns.length; i++) {
      binary[i] = formats.isBinary(i) && !asText.get(i);
    }
    return new FormatCodes(binary);
  }

  /** What turns a column's text into the client's format; null if nothing has to. */
  @Nullable Function<String, byte[]> encoder(int index, FormatCodes formats) {
    Function<String, byte[]> encoder =
        formats.isBinary(index) && asText.get(index) ? encoders.get(index) : null;
    return BinaryValues.TEXT.equals(encoder) ? null : encoder;
  }

  /** Reads a table's inputs from the cells of a DataRow. */
  SourceCells inputsOf(StreamedTable table, DataRow cells) {
    StepInputs inputs = table.inputs;
    ValueCodec values = relay.source().database().values();
    return field -> {
      int index = inputs.position(field) - 1;
      FieldType type = inputs.type(field);
      if (type.kind() == Kind.STRING) {
        return new StringColumn(cells.text(index));
      }
      row.set(index, cells.copy(index));
      ColumnMapping mapping = values.mapping(type);
      return (inputs.form(field) == null ? mapping.reader : mapping.stepInputReader)
          .read(result(), index + 1);
    };
  }

  private ResultSet result() throws SQLException {
    if (result == null) {
      org.postgresql.core.Field[] fields =
          fetchedColumns.stream()
              .map(column -> new org.postgresql.core.Field("", column.type()))
              .toArray(org.postgresql.core.Field[]::new);
      result =
          relay
              .jdbc()
              .connection()
              .createStatement()
              .unwrap(BaseStatement.class)
              .createDriverResultSet(fields, List.of(row));
      result.next();
    }
    return result;
  }
}
