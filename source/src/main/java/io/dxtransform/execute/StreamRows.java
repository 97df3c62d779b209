package io.dxtransform.execute;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Database;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.result.CellConverter;
import io.dxtransform.result.Description;
import io.dxtransform.result.Rows;
import io.dxtransform.result.Value;
import io.dxtransform.scan.KeptRows;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The client's columns of the rows that the steps keep. */
final class StreamRows implements Rows {
  private final KeptRows kept;
  private final Database database;
  private final CellPrinter[] printers;
  private final Description description;
  private final @Nullable StreamedColumn[] columns;
  private final Execution execution;
  private final @Nullable CellConverter[] cells;
  private boolean ended;

  StreamRows(
      KeptRows kept,
      Database database,
      CellPrinter[] printers,
      Description description,
      @Nullable StreamedColumn[] columns,
      Execution execution) {
    this.kept = kept;
    this.database = database;
    this.printers = printers;
    this.description = description;
    this.columns = columns;
    this.cells = new CellConverter[columns.length];
    this.execution = execution;
  }

  @Override
  public boolean next() throws SQLException {
    if (!ended && kept.next()) {
      return true;
    }
    ended = true;
    kept.finish();
    execution.finish();
    return false;
  }

  @Override
  public Description description() {
    return description;
  }

  @Override
  public boolean mayOwn(int column) {
    return columns[column - 1] != null;
  }

  @Override
  public @Nullable Value own(int column) throws SQLException {
    StreamedColumn streamed = columns[column - 1];
    Column shown = streamed == null ? null : kept.shown(streamed);
    if (streamed == null || shown == null) {
      return null;
    }
    CellConverter cell = cells[column - 1];
    if (cell == null) {
      cell = CellConverter.of(streamed.type, database, printers[column - 1], description, column);
      cells[column - 1] = cell;
    }
    return cell.value(shown);
  }

  @Override
  public ResultSet real() {
    return kept.real();
  }

  /** MySQL's and H2's drivers also know a column as table.column. */
  @Override
  public int find(String name) throws SQLException {
    return kept.real().findColumn(name);
  }

  @Override
  public void close() throws SQLException {
    kept.close();
  }
}
