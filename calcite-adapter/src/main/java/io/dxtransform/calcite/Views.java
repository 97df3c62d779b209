package io.dxtransform.calcite;

import io.dxtransform.chain.Execution;
import io.dxtransform.source.Source;
import io.dxtransform.source.StoredSql;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The driver's way of reading a view that may reach a protected table. */
public interface Views {
  /** Reads a view through the driver's own expansion; closing the result closes its statement. */
  ResultSet query(Source source, String sql, Execution execution) throws SQLException;

  StoredSql storedSql();
}
