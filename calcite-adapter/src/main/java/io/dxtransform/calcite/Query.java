package io.dxtransform.calcite;

import io.dxtransform.chain.Execution;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A planned query. Threads may share it. */
public interface Query {
  List<Field> columns();

  List<FieldType> parameters();

  /** The lines of the plan, with the SQL that goes to each source. */
  List<String> explain();

  /** Starts a run. Nothing is sent to a source before the cursor's first {@code next}. */
  Cursor open(List<@Nullable Object> parameters, Execution execution) throws SQLException;
}
