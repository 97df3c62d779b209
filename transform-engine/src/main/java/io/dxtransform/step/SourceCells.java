package io.dxtransform.step;

import com.alibaba.datax.common.element.Column;
import java.sql.SQLException;

/** The source's current row. A run asks for a cell only when a step does. */
public interface SourceCells {
  /**
   * Reads one of the program's inputs. An unchecked exception means that no Column can hold the
   * value, and makes the row dirty. An SQLException is the source failing, and fails the statement.
   */
  Column read(int field) throws SQLException;
}
