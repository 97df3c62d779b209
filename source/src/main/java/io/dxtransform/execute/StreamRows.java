package io.dxtransform.execute;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Database;
import io.dxtransform.result.CellConverter;
import io.dxtransform.result.Description;
import io.dxtransform.result.Rows;
import io.dxtransform.result.Value;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The kept rows of a scan, from an offset up to a limit. */
final class StreamRows implements Rows {
  private final KeptRows kept;
  private final SourceTable table;
  private final Database database;
  private final CellPrinter[] printers;
  private final Description description;
  private final int[] changed;
  private final Execution execution;
  private final @Nullable CellConverter[] cells;
  private long offset;
  private long left;

  /** For each column, {@code changed} gives its field if a step may write that, or else -1. */
  StreamRows(
      KeptRows kept,
      SourceTable table,
      Database database,
      CellPrinter[] printers,
      Description description,
      int[] changed,
      Execution execution,
      long offset,
      long limit) {
    this.kept = kept;
    this.table = table;
    this.database = database;
    this.printers = printers;
    this.description = description;
    this.changed = changed;
    this.cells = new CellConverter[changed.length];
    this.execution = execution;
    this.offset = limit == 0 ? 0 : offset;
    this.left = limit;
  }

  @Override
  public boolean next() throws SQLException {
    while (left > 0 && kept.next()) {
      if (offset == 0) {
        left--;
        return true;
      }
      offset--;
    }
    left = 0;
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
    return changed[column - 1] >= 0;
  }

  @Override
  public @Nullable Value own(int column) throws SQLException {
    int field = changed[column - 1];
    Column written = field < 0 ? null : kept.written(field);
    if (written == null) {
      return null;
    }
    CellConverter cell = cells[column - 1];
    if (cell == null) {
      FieldType type = table.fields().get(field).type();
      cell = CellConverter.of(type, database, printers[column - 1], description, column);
      cells[column - 1] = cell;
    }
    return cell.value(written);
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
