package io.dxtransform.cli.scan;

import io.dxtransform.catalog.Relation;
import io.dxtransform.coverage.ChainTrial;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.source.Source;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads the first rows of tables, raw. */
public final class SampleReader {
  private final Source source;
  private final int rows;

  /** Takes a result's current row. */
  public interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  /** It reads so many of each table, which may be none. */
  public SampleReader(Source source, int rows) throws SQLException {
    // One table's failure must not end a transaction for the others.
    source.connection().setAutoCommit(true);
    this.source = source;
    this.rows = rows;
  }

  /** Reads these fields, in this order. Returns why it could not, or null. */
  public @Nullable String read(Relation relation, int[] fields, RowConsumer consumer)
      throws SQLException {
    if (rows == 0) {
      return null;
    }
    Dialect dialect = source.dialect();
    StringJoiner names = new StringJoiner(", ").setEmptyValue("1");
    for (int field : fields) {
      names.add(dialect.quote(relation.table().fields().get(field).name()));
    }
    try (Statement statement = source.connection().createStatement()) {
      statement.setMaxRows(rows);
      statement.setQueryTimeout(ChainTrial.TIMEOUT_SECONDS);
      ResultSet result =
          statement.executeQuery("SELECT " + names + " FROM " + dialect.quote(relation.name()));
      boolean any = false;
      while (result.next()) {
        consumer.accept(result);
        any = true;
      }
      if (!source.database().catalog().showsAllColumns(relation.name())) {
        return "the login sees only some of its columns";
      }
      return any || !source.database().constraints().hidesRows(relation.name())
          ? null
          : "row security shows the login no row";
    } catch (SQLException e) {
      if (!source.connection().isValid(ChainTrial.TIMEOUT_SECONDS)) {
        throw e;
      }
      // The source's message may quote a value.
      return "SQLState " + e.getSQLState();
    }
  }
}
