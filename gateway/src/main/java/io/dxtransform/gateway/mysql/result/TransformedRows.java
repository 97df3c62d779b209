package io.dxtransform.gateway.mysql.result;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.gateway.mysql.packet.BinaryForms;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.scan.RowTransformer;
import io.dxtransform.scan.SeenRows;
import io.dxtransform.scan.SessionScan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes rows through a plan's steps. Only the cells that a step reads or writes are decoded. */
final class TransformedRows implements RowFilter {
  private final RelayedSession relay;
  private final SessionScan session;
  private final boolean binary;
  private final RowCells cells;
  private final RowTransformer transformer;
  private final List<ColumnDefinition> shown;
  private final @Nullable StreamedColumn[] columns;
  private final CellWriter[] writers;

  /** The columns in which a step may put a value. */
  private final int[] changed;

  /** The definitions are the source's, and are changed into the client's. */
  TransformedRows(
      RelayedSession relay,
      StreamPlan plan,
      SessionScan session,
      ResultShape shape,
      List<ColumnDefinition> definitions,
      Execution execution,
      SeenRows seen)
      throws SQLException {
    this.relay = relay;
    this.session = session;
    binary = shape.isBinary();
    cells = new RowCells(definitions, binary);
    shown = shape.shown(definitions);
    columns = plan.columns.toArray(new StreamedColumn[0]);
    changed = IntStream.range(0, columns.length).filter(i -> columns[i] != null).toArray();
    writers = new CellWriter[columns.length];
    for (int i : changed) {
      StreamedColumn column = Objects.requireNonNull(columns[i]);
      writers[i] =
          CellWriter.of(
              column.type,
              shown.get(i),
              shape.charsetOf(shown.get(i), column),
              relay.source().database().values(),
              binary);
    }
    transformer = new RowTransformer(plan.tables, new InputCells(cells), execution, seen);
  }

  @Override
  public List<ColumnDefinition> columns() {
    return shown;
  }

  /** Skips some kept rows, and ends after a number of them. */
  void page(long offset, long limit) {
    transformer.page(offset, limit);
  }

  @Override
  public boolean wantsMore() {
    return transformer.wantsMore();
  }

  /** Whether the steps keep so many of these rows. It counts and logs nothing. */
  boolean wouldKeep(List<Payload> rows, long needed) throws SQLException {
    long kept = 0;
    for (int i = 0; i < rows.size() && kept < needed; i++) {
      cells.read(rows.get(i));
      kept += transformer.wouldKeep() ? 1 : 0;
    }
    return kept == needed;
  }

  @Override
  public boolean relay(Payload row) throws SQLException, IOException {
    cells.read(relay.upstream().whole(row));
    if (!transformer.accept()) {
      return false;
    }
    PayloadBuilder out = relay.client().packet();
    if (binary) {
      writeBinary(out);
    } else {
      writeText(out);
    }
    relay.client().write(out);
    return true;
  }

  private void writeText(PayloadBuilder out) {
    int copied = 0;
    for (int i : changed) {
      Column value = written(i);
      if (value != null) {
        cells.copy(copied, i, out);
        copied = i + 1;
        if (value.getRawData() == null) {
          out.int1(Payload.NULL);
        } else {
          writers[i].write(value, out);
        }
      }
    }
    cells.copy(copied, columns.length, out);
  }

  private void writeBinary(PayloadBuilder out) {
    out.zeros(1 + RowCells.bitmapBytes(columns.length));
    for (int i = 0; i < columns.length; i++) {
      Column value = written(i);
      int type = shown.get(i).type;
      if (value == null ? cells.isNull(i) : value.getRawData() == null) {
        out.setBit(1, i + RowCells.UNUSED_BITS);
      } else if (value != null) {
        writers[i].write(value, out);
      } else if (type == cells.type(i)
          || (ColumnTypes.isAlwaysText(type) && ColumnTypes.isAlwaysText(cells.type(i)))) {
        cells.copy(i, i + 1, out);
      } else if (ColumnTypes.isAlwaysText(type)) {
        out.encodedBytes(cells.text(i).getBytes(StandardCharsets.US_ASCII));
      } else {
        BinaryForms.write(out, type, cells.text(i));
      }
    }
  }

  /** Null if the source's cell stands. */
  private @Nullable Column written(int index) {
    StreamedColumn column = columns[index];
    return column == null ? null : session.toSession(transformer.shown(column), column.type);
  }

  @Override
  public void close() {
    transformer.close();
  }
}
