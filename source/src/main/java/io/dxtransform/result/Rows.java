package io.dxtransform.result;

import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rows behind a {@link Result}. A cell is our own, such as a masked one, or the real one. */
public interface Rows extends SqlCloseable {
  boolean next() throws SQLException;

  Description description() throws SQLException;

  /** Whether {@link #own} can give a value for a column, which counts from 1. */
  default boolean mayOwn(int column) {
    return true;
  }

  /** The current row's cell, or null if it is that of the real result at the same position. */
  @Nullable Value own(int column) throws SQLException;

  /** The real result on the current row; null if all cells are our own. */
  default @Nullable ResultSet real() {
    return null;
  }

  /** Any cell of the current row, as a copy. */
  default Value copy(int column) throws SQLException {
    Value own = mayOwn(column) ? own(column) : null;
    return own != null ? own : Value.of(Objects.requireNonNull(real()), column);
  }

  /** The size of the current row's text, which is what the speed cap counts. */
  default long rowBytes() throws SQLException {
    long bytes = 0;
    for (int column = description().getColumnCount(); column > 0; column--) {
      Value own = mayOwn(column) ? own(column) : null;
      bytes +=
          StringUtils.length(
              own != null ? own.getString() : Objects.requireNonNull(real()).getString(column));
    }
    return bytes;
  }

  /** Moves to a row of a result that scrolls; 0 is before the first. */
  default boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  /** How many rows a result that scrolls has. It may move the cursor. */
  default int size() throws SQLException {
    throw forwardOnly();
  }

  default boolean isLast() throws SQLException {
    throw forwardOnly();
  }

  /** A column that the real driver knows by more than its label, or 0. */
  default int find(String name) throws SQLException {
    return 0;
  }

  static SQLException forwardOnly() {
    return SqlState.UNSUPPORTED.error(
        "The result is forward only. Ask for TYPE_SCROLL_INSENSITIVE.");
  }
}
