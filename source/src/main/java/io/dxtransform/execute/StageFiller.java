package io.dxtransform.execute;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Stage;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.plan.StagePlan;
import io.dxtransform.plan.reduction.FirstRows;
import io.dxtransform.plan.reduction.RowMatch;
import io.dxtransform.plan.reduction.SortKey;
import io.dxtransform.plan.reduction.StageFilter;
import io.dxtransform.plan.reduction.StageReduction;
import io.dxtransform.reduce.GroupedRows;
import io.dxtransform.reduce.RowReducer;
import io.dxtransform.reduce.TopRows;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.Paging;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one table's rows through its chain, and stages those that the statement may need. */
final class StageFiller {
  private final Source source;
  private final StagePlan plan;
  private final ScanReader reader;

  StageFiller(Source source, DirtyRowScanner dirtyRows, StagePlan plan) {
    this.source = source;
    this.plan = plan;
    this.reader = new ScanReader(source, dirtyRows, plan.scan);
  }

  /** The stages that were filled before hold this many bytes besides their blocks. */
  Stage fill(Request request, BlockStore store, long held) throws SQLException {
    Filling filling = new Filling(request, store, held);
    long enough = filling.enough;
    FirstRows first = enough == Paging.ALL ? null : plan.reduction.firstRows;
    // Under a filter, nobody knows how many kept rows it takes.
    long kept = plan.reduction.filter == null || enough == 0 ? enough : Paging.ALL;
    KeptRows few = reader.openFew(request, store.memory(), first, kept);
    if (few != null) {
      return filling.from(few);
    }
    return enough == 0
        ? filling.stage
        : source.streaming(
            () -> filling.from(reader.openMany(request, store.memory(), first, kept)));
  }

  private void read(KeptRows rows, Stage stage, @Nullable Object[] cells) throws SQLException {
    int staged = plan.fields.size();
    for (int i = 0; i < staged; i++) {
      int field = plan.fields.get(i);
      Column written = rows.written(field);
      cells[i] = written == null ? raw(rows, field, stage, i) : stage.cell(i, written);
    }
    for (int i = 0; i < plan.key.size(); i++) {
      cells[staged + i] = raw(rows, plan.key.get(i), stage, staged + i);
    }
    for (int i = 0; i < plan.joined.size(); i++) {
      if (rows.written(plan.joined.get(i)) != null) {
        throw StagePlan.unstageable(
            plan.scan.table.table(), plan.joined.get(i), "a step changed it");
      }
    }
  }

  private @Nullable Object raw(KeptRows rows, int field, Stage stage, int index)
      throws SQLException {
    return stage.cell(index, rows.real(), plan.scan.copies.get(field));
  }

  /** One execution's stage, and what stands before it. */
  private final class Filling {
    final Stage stage;

    /** The scan ends once this many rows have surely met the statement's conditions. */
    final long enough;

    private final BlockStore store;
    private final long held;
    private final long longestStatement;
    private final StageFilter.Bound filter;
    private final RowReducer reducer;

    Filling(Request request, BlockStore store, long held) throws SQLException {
      this.store = store;
      this.held = held;
      store.allowSpilling(!plan.holdsRawValues());
      stage = source.database().stage(plan.columns, store);
      longestStatement = source.database().longestStatement();
      StageReduction reduction = plan.reduction;
      filter = reduction.filter == null ? row -> RowMatch.YES : reduction.filter.bind(request);
      FirstRows first = reduction.firstRows;
      long count = first == null ? Paging.ALL : first.count(request, request.maxRows());
      List<SortKey> keys = first == null || count == 0 ? Collections.emptyList() : first.keys;
      enough = keys.isEmpty() ? count : Paging.ALL;
      if (!keys.isEmpty() && count <= TopRows.MOST) {
        reducer = new TopRows(stage, keys, (int) count, store);
      } else if (reduction.grouping != null) {
        reducer = new GroupedRows(stage, reduction.grouping, store);
      } else {
        reducer = stage::add;
      }
    }

    /** It closes the rows. */
    @SuppressWarnings("NullAway") // It does not see the annotations on another module's arrays.
    Stage from(KeptRows opened) throws SQLException {
      @Nullable Object[] cells = new Object[plan.columns.size()];
      if (plan.reduction.isWeighted()) {
        cells[cells.length - 1] = "1";
      }
      try (KeptRows rows = opened) {
        for (long sure = 0; sure < enough && rows.next(); ) {
          read(rows, stage, cells);
          RowMatch match = filter.test(cells);
          if (match == RowMatch.YES) {
            reducer.add(cells);
            sure++;
          } else if (match == RowMatch.MAYBE) {
            stage.add(cells);
          }
          store.hold(held + stage.bytes() + reducer.bytes());
          if (stage.leastStatementBytes() > longestStatement) {
            throw source.database().statementTooLong();
          }
        }
      }
      reducer.flush();
      stage.finish();
      store.hold(held + stage.bytes());
      return stage;
    }
  }
}
