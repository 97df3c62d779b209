package io.dxtransform.jdbc;

import io.dxtransform.chain.RowAccounting;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What the command line asks of a connection, through {@code unwrap}. */
public interface Inspection {
  /** The counts of rows. Close a result before reading them. */
  RowAccounting accounting();

  /** Each table that a key of the rules names, as schema.table, with its steps. */
  Map<String, List<String>> protectedTables() throws SQLException;

  /** Each view that is not read as it is, with "expanded" or the reason for refusing it. */
  Map<String, String> views() throws SQLException;

  /** Each routine that is refused, with the reason. */
  Map<String, String> routines() throws SQLException;
}
