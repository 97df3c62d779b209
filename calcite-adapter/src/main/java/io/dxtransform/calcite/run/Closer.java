package io.dxtransform.calcite.run;

import java.sql.SQLException;

/** Something to close that can fail only as a source does. */
public interface Closer extends AutoCloseable {
  @Override
  void close() throws SQLException;
}
