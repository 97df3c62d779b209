package io.dxtransform.plan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Stage;
import io.dxtransform.lexer.Sql;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.TableScan;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Fetches some fields of a table so that their transformed values can go into a stage. */
public final class StagedColumns {
  private final TableScan scan;
  private final int[] positions;
  private final BitSet copied;

  public StagedColumns(Dialect dialect, SourceTable table, BitSet wanted) throws SQLException {
    this(dialect, table, wanted, wanted);
  }

  /** The raw value of each copied field is fetched too, whether it is wanted or not. */
  public StagedColumns(Dialect dialect, SourceTable table, BitSet wanted, BitSet copied)
      throws SQLException {
    this.copied = copied;
    Rewriting rewriting = Objects.requireNonNull(dialect.rewriting());
    positions = new int[table.fields().size()];
    List<String> expressions = new ArrayList<>();
    Map<Integer, Integer> placed = new HashMap<>();
    for (int field = copied.nextSetBit(0);
        field >= 0 && table.isStored(field);
        field = copied.nextSetBit(field + 1)) {
      String column = dialect.quote(table.fields().get(field).name());
      String fetch = rewriting.fetch(column, table.storedType(field));
      expressions.add(fetch);
      positions[field] = expressions.size();
      if (fetch.equals(column)) {
        placed.put(field, expressions.size());
      }
    }
    scan = new TableScan(dialect, table, wanted, new BitSet(), expressions, placed);
  }

  public TableScan scan() {
    return scan;
  }

  /** The scan of an item's rows that meet a condition. */
  public BoundedScan scan(Planning planning, FromItem item, Sql where) {
    return new BoundedScan(planning, scan, copied, item, where);
  }

  /** Adds the current row's transformed value of a field to a stage. */
  public void put(KeptRows rows, int field, Stage stage, int slot) throws SQLException {
    Column written = rows.written(field);
    if (written == null) {
      putRaw(rows, field, stage, slot);
    } else {
      stage.put(slot, written);
    }
  }

  public void putRaw(KeptRows rows, int field, Stage stage, int slot) throws SQLException {
    stage.copy(slot, rows.real(), positions[field]);
  }

  public boolean isNull(KeptRows rows, int field) throws SQLException {
    Column written = rows.written(field);
    return (written == null ? rows.real().getObject(positions[field]) : written.getRawData())
        == null;
  }
}
