package io.dxtransform.planner.context;

import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.List;

/** What only the one who will carry a plan out can tell the planner. */
public interface Describer {
  /** The columns of a query that returns no rows, as the source describes them. */
  List<FieldType> columnTypes(QueryPlan query) throws SQLException;

  /** Whether it can give a client a written value of this type exactly as the source would. */
  boolean canPrint(FieldType type) throws SQLException;

  /** Whether it can run steps on the rows that come back. */
  default boolean streams() {
    return true;
  }

  /**
   * Whether it gives the client at most {@link StreamPlan#FEW_ROWS}, whatever the statement says.
   */
  default boolean givesFewRows() {
    return false;
  }
}
