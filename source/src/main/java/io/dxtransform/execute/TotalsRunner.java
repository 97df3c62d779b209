package io.dxtransform.execute;

import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.TotalsPlan;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.RealRows;
import io.dxtransform.result.Rows;
import io.dxtransform.result.Value;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.RowWidth;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps an ungrouped count, min or max as the rows pass, in constant memory. */
final class TotalsRunner extends QueryRunner {
  private final ScanReader reader;
  private final TotalsPlan plan;

  TotalsRunner(Source source, DirtyRowScanner dirtyRows, QueryPlan query) {
    super(source, dirtyRows, query);
    this.plan = Objects.requireNonNull(query.totals);
    this.reader = new ScanReader(source, dirtyRows, plan.scan);
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    Value[] totals = source.streaming(() -> total(request));
    request.execution().finish();
    Rows real = new RealRows(request.statements().query(plan.heading, request.maxRows(), 0, false));
    Description description =
        Description.of(
            Objects.requireNonNull(real.real()).getMetaData(),
            Header.of(plan.columns, source.dialect()));
    // A session's limit of no rows takes this one too.
    List<Value[]> rows = real.next() ? Collections.singletonList(totals) : Collections.emptyList();
    return Outcome.of(new ListRows(description, rows, real));
  }

  private Value[] total(Request request) throws SQLException {
    long[] counts = new long[plan.fields.size()];
    @Nullable MinMaxAccumulator[] accumulators = new MinMaxAccumulator[counts.length];
    try (MinMaxAccumulator.Comparer comparer = new MinMaxAccumulator.Comparer(source);
        MemoryReservation memory = RowWidth.reservation()) {
      for (int i = 0; i < accumulators.length; i++) {
        String function = plan.functions.get(i);
        accumulators[i] =
            function.equals("COUNT")
                ? null
                : new MinMaxAccumulator(
                    comparer, plan.scan.table.table().subqueryColumn(plan.fields.get(i)), function);
      }
      try (KeptRows rows = reader.open(request, memory)) {
        while (rows.next()) {
          for (int i = 0; i < accumulators.length; i++) {
            MinMaxAccumulator accumulator = accumulators[i];
            int field = plan.fields.get(i);
            if (accumulator != null) {
              accumulator.add(reader, rows, field);
            } else if (field < 0 || !reader.isNull(rows, field)) {
              counts[i]++;
            }
          }
        }
      }
      Value[] totals = new Value[accumulators.length];
      for (int i = 0; i < totals.length; i++) {
        MinMaxAccumulator accumulator = accumulators[i];
        totals[i] = accumulator == null ? Value.of(counts[i]) : accumulator.result();
      }
      return totals;
    }
  }
}
