package io.dxtransform.gateway.postgres.sql;

import io.dxtransform.syntax.DottedName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that the gateway carries out by itself. Any query in it goes to the planner. */
public sealed interface Utility {
  /** {@code PREPARE name (types) AS query}. The types are SQL. */
  record Prepare(String name, List<String> types, StatementText query) implements Utility {}

  /** {@code EXECUTE name (arguments)}. The arguments are SQL. */
  record Execute(String name, List<String> arguments) implements Utility {}

  /** {@code DEALLOCATE name}. A null name is ALL. */
  record Deallocate(@Nullable String name) implements Utility {}

  /** {@code DECLARE name options FOR query}, where the options end in CURSOR or HOLD. */
  record Declare(String name, String options, StatementText query) implements Utility {
    public boolean has(String option) {
      return options.replace("NO SCROLL", "").contains(option);
    }
  }

  /**
   * {@code FETCH direction FROM name}, or MOVE.
   *
   * @param forward the most rows, if it simply goes forward; otherwise 0
   */
  record Fetch(boolean moves, String direction, long forward, String name) implements Utility {}

  /** {@code CLOSE name}. A null name is ALL. */
  record Close(@Nullable String name) implements Utility {}

  /** {@code COPY (query) TO STDOUT}. */
  record CopyQuery(StatementText query, CopyOptions options) implements Utility {}

  /** {@code COPY table (columns) TO STDOUT}. The columns are SQL, and empty for all. */
  record CopyTable(DottedName table, String columns, CopyOptions options) implements Utility {}

  /** A statement that reads no row and changes no name, and so goes to the source as it is. */
  record Harmless(String sql, String tag) implements Utility {}
}
