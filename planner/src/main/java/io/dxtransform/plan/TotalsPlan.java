package io.dxtransform.plan;

import io.dxtransform.lexer.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ungrouped count, min or max over a chain that runs in the JVM, in constant memory. */
public final class TotalsPlan {
  public final ScanPlan scan;

  /** COUNT, MIN or MAX, for each column of the result. */
  public final List<String> functions;

  /** The field that each takes; -1 for {@code COUNT(*)}. */
  public final List<Integer> fields;

  /** A query that reads no row, and gives the result's labels and types. */
  public final Sql heading;

  public final List<@Nullable ColumnMetadata> columns;

  public TotalsPlan(
      ScanPlan scan,
      List<String> functions,
      List<Integer> fields,
      Sql heading,
      List<@Nullable ColumnMetadata> columns) {
    this.scan = scan;
    this.functions = Collections.unmodifiableList(new ArrayList<>(functions));
    this.fields = Collections.unmodifiableList(new ArrayList<>(fields));
    this.heading = heading.frozen();
    this.columns = Collections.unmodifiableList(new ArrayList<>(columns));
  }
}
