package io.dxtransform.chain;

import com.alibaba.datax.common.element.Column;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One pass of a program over rows, used by one thread at a time. */
public interface Run extends AutoCloseable {
  /**
   * Transforms the current row, counts it, and logs it if it is dirty.
   *
   * @return whether the row is kept
   * @throws SQLException if the error limit trips, the log or a step fails, or the statement stops
   */
  boolean accept() throws SQLException;

  /** Whether {@link #accept} would keep the current row. Counts and logs nothing. */
  boolean wouldAccept() throws SQLException;

  /**
   * What the steps wrote to a wanted field of the row just kept: a Column of the field's kind that
   * fits its type, with a decimal's or time's scale applied. Null means that the source's cell
   * stands as it is, which happens only to one of the inputs, and only if it keeps its kind.
   */
  @Nullable Column written(int field);

  /** Publishes the counts and gives back whatever the steps borrowed. Safe to call twice. */
  @Override
  void close();
}
