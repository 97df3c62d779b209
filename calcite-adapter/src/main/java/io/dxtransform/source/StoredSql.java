package io.dxtransform.source;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Relation;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** Reads the SQL in views and rules, which takes the driver's scanner. */
public interface StoredSql {
  /** For a host without the driver, where such views and tables are refused. */
  StoredSql NONE =
      new StoredSql() {
        @Override
        public List<List<String>> namesIn(Relation view, Dialect dialect) {
          return Collections.emptyList();
        }

        @Override
        public SourceCondition condition(Source source, SourceTable table) throws SQLException {
          throw SqlState.refusal(
              "to read " + table.name(),
              "its dx_where needs the driver",
              "Connect through a jdbc:dxtransform: URL");
        }
      };

  /** The names of the relations that a view reads itself; none if its text cannot be read. */
  List<List<String>> namesIn(Relation view, Dialect dialect);

  /** All the {@code dx_where} conditions of a table that has some. */
  SourceCondition condition(Source source, SourceTable table) throws SQLException;
}
