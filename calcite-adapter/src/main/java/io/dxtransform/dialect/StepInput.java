package io.dxtransform.dialect;

import com.alibaba.datax.common.element.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A way to fetch a column for the steps, so that no setting of the session changes its value. */
public interface StepInput {
  /** The expression to select in place of the quoted column. */
  String select(String column);

  /** Reads a cell of that expression. An unchecked exception means that no Column can hold it. */
  Column read(ResultSet row, int position) throws SQLException;

  /** A condition that fails the query before its first row if the expression would not do. */
  default @Nullable String precondition() {
    return null;
  }
}
