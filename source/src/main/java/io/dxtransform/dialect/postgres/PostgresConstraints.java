package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Name;
import io.dxtransform.database.Queries;
import io.dxtransform.database.TableConstraints;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Reads a table's constraints from pg_catalog. */
final class PostgresConstraints extends TableConstraints {
  private static final String TABLE =
      "WITH t AS (SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n"
          + " ON n.oid = c.relnamespace WHERE n.nspname = ?::name AND c.relname = ?::name) ";

  /** A cast to a domain fails for a value that the domain refuses. */
  private static final String CHECKS =
      TABLE
          + "SELECT text FROM t, LATERAL ("
          + "SELECT pg_get_expr(conbin, conrelid) FROM pg_catalog.pg_constraint WHERE conrelid = t.oid"
          + " UNION SELECT pg_get_partition_constraintdef(t.oid)"
          + " UNION SELECT format('CAST(%1$I AS %2$s)::text IS NOT NULL OR %1$I IS NULL', attname, atttypid::regtype)"
          + " FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type y ON y.oid = atttypid"
          + " WHERE attrelid = t.oid AND typtype = 'd'"
          + ") x (text) WHERE text IS NOT NULL";

  private final Queries queries;

  PostgresConstraints(Connection connection) {
    queries = new Queries(connection);
  }

  @Override
  public List<String> checks(Name table) throws SQLException {
    return queries.list(CHECKS, row -> row.getString(1), table.schema(), table.name());
  }

  @Override
  public boolean hidesRows(Name table) throws SQLException {
    return !queries
        .text(
            TABLE + "SELECT 1 FROM t WHERE row_security_active(oid)", table.schema(), table.name())
        .isEmpty();
  }
}
