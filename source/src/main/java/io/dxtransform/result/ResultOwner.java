package io.dxtransform.result;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The statement that a result came from. */
public interface ResultOwner {
  @Nullable Statement statement();

  /** Called before each move, which may fetch rows and run steps. */
  default void moving() throws SQLException {}

  /** Called after each move, even one that failed. */
  default void moved() {}

  /** Called when the cursor has come to a row. */
  default void delivered(Rows rows) throws SQLException {}

  default @Nullable SQLWarning warning() {
    return null;
  }

  /**
   * Called once, at the end of the rows, at a failure or on closing, with how many the client got.
   */
  default void ended(long rows, @Nullable SQLException failure) {}

  default void closed() throws SQLException {}
}
