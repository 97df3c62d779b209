package io.dxtransform.plan;

import io.dxtransform.chain.Program;
import io.dxtransform.copy.SourceTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table whose steps run on the rows of a result, and where in that result they find their inputs.
 */
public final class StreamedTable {
  public final SourceTable table;

  /** The steps that run on each row; null if the table has no chain. */
  public final @Nullable Program program;

  public final StepInputs inputs;

  /** The fields that are needed and that a step may write. */
  public final List<Integer> written;

  public final OnLoss onLoss;

  /**
   * The position of a cell that is NULL where an outer join found no row of the table. No step runs
   * then, and the source's cells stand. It is 0 if each row of the result holds one of the table.
   */
  public final int mark;

  /**
   * The fields of the primary key, if a row that comes a second time must get the values that it
   * got the first time; else empty. They are among the inputs.
   */
  public final List<Integer> key;

  /** What becomes of a row of the result if the steps filter the table's row or find it dirty. */
  public enum OnLoss {
    /** They cannot, or the SQL has left such rows out. */
    NEVER,
    DROP_ROW,
    /** The table's columns are NULL, as after an outer join that found nothing. */
    NULL_COLUMNS
  }

  public StreamedTable(
      SourceTable table,
      @Nullable Program program,
      StepInputs inputs,
      List<Integer> written,
      OnLoss onLoss,
      int mark,
      List<Integer> key) {
    this.table = table;
    this.program = program;
    this.inputs = inputs;
    this.written = Collections.unmodifiableList(new ArrayList<>(written));
    this.onLoss = onLoss;
    this.mark = mark;
    this.key = Collections.unmodifiableList(new ArrayList<>(key));
  }

  /** The one table of a scan's result. */
  public static StreamedTable of(TableScan scan) {
    return new StreamedTable(
        scan.table(),
        scan.program(),
        scan.inputs(),
        Arrays.stream(scan.written()).boxed().collect(Collectors.toList()),
        scan.losesRows() ? OnLoss.DROP_ROW : OnLoss.NEVER,
        0,
        Collections.emptyList());
  }
}
