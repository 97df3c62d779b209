package io.dxtransform.gateway.postgres.query;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.gateway.postgres.wire.DataRow;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.RowSink;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.scan.RowTransformer;
import io.dxtransform.scan.SeenRows;
import io.dxtransform.step.SourceCells;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes each DataRow of one execution through the steps, and writes what the client may see. */
final class RowRewriter implements RowTransformer.Cells, AutoCloseable {
  private static final byte[] NOTHING = new byte[0];

  final RowTransformer steps;

  private final StreamedCells cells;
  private final DataRow row = new DataRow();
  private final List<@Nullable Function<String, byte[]>> encoders = new ArrayList<>();

  RowRewriter(StreamedCells cells, Execution execution, SeenRows seen) throws SQLException {
    this.cells = cells;
    this.steps = new RowTransformer(cells.plan.tables, this, execution, seen);
  }

  /** Sets the client's formats, which each FETCH from a cursor gives anew. */
  void writeIn(FormatCodes formats) {
    encoders.clear();
    for (int i = 0; i < cells.columns.length; i++) {
      encoders.add(cells.encoder(i, formats));
    }
  }

  /** Whether the steps keep a row. Nothing is counted or logged. */
  boolean wouldKeep(byte[] body) throws SQLException {
    row.wrap(body, 0);
    return steps.wouldKeep();
  }

  /** Takes the row whose body starts at a position, and returns whether it went to the sink. */
  boolean take(byte[] buffer, int from, RowSink sink) throws SQLException, IOException {
    row.wrap(buffer, from);
    if (!steps.wantsMore() || !steps.accept()) {
      return false;
    }
    @Nullable StreamedColumn[] columns = cells.columns;
    sink.beginRow(columns.length);
    for (int i = 0; i < columns.length; i++) {
      StreamedColumn column = columns[i];
      Column written = column == null ? null : steps.shown(column);
      Function<String, byte[]> encoder = encoders.get(i);
      if (written == null && encoder == null) {
        row.pass(i, sink);
        continue;
      }
      String text =
          written == null
              ? row.text(i)
              : written.getRawData() == null ? null : cells.printers[i].print(written);
      if (text == null) {
        sink.cell(NOTHING, 0, -1);
      } else {
        byte[] bytes =
            encoder == null ? text.getBytes(StandardCharsets.UTF_8) : encoder.apply(text);
        sink.cell(bytes, 0, bytes.length);
      }
    }
    sink.endRow();
    return true;
  }

  @Override
  public SourceCells inputsOf(StreamedTable table) {
    return cells.inputsOf(table, row);
  }

  @Override
  public boolean isNull(int position) {
    return row.isNull(position - 1);
  }

  @Override
  public void close() {
    steps.close();
  }
}
