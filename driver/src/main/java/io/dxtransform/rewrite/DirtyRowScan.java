package io.dxtransform.rewrite;

import io.dxtransform.chain.Execution;
import io.dxtransform.chain.SqlForm;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.TableScan;
import io.dxtransform.source.Source;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.FromItem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds, for the dirty log and the error limit, the dirty rows that the source drops itself. */
final class DirtyRowScan {
  private final Source source;
  private final TableScan scan;
  private final String ofWholeTable;
  private final @Nullable Sql narrowed;
  private final Sql count;

  private DirtyRowScan(
      Planning planning, FromItem item, SqlForm form, Sql narrowing, String alias) {
    source = planning.source();
    SourceTable table = Objects.requireNonNull(item.table());
    scan = new TableScan(source.dialect(), table, new BitSet());
    String dirty = form.dirty();
    String condition = Planning.condition(item);
    String allRows = Rewriting.allRows(source.dialect());
    Sql from = planning.from(item, alias);
    ofWholeTable =
        scan.select()
            + " "
            + alias
            + " WHERE "
            + dirty
            + (condition == null ? "" : " AND " + condition)
            + allRows;
    narrowed =
        dirty == null
            ? null
            : new Sql()
                .add("SELECT " + scan.selectList())
                .add(from)
                .add(new Sql().add(narrowing).and(condition).and(dirty))
                .add(allRows);
    count =
        new Sql()
            .add("SELECT COUNT(*)")
            .add(from)
            .add(new Sql().add(narrowing).and(condition).and(form.kept()))
            .add(allRows);
  }

  /** Null where there is nothing to find or to count. */
  static @Nullable DirtyRowScan of(
      Planning planning, FromItem item, SqlForm form, Sql narrowing, String alias) {
    return form.dirty() == null && !planning.source().rules().limitsPercentage()
        ? null
        : new DirtyRowScan(planning, item, form, narrowing, alias);
  }

  /** Equal for two sweeps of one statement that would find the same rows. */
  String identity(Request request) throws SQLException {
    return request.wire().show(count, Collections.emptyList())
        + (count.binds() ? System.identityHashCode(this) : "");
  }

  /** Sweeps the statement's own rows now. */
  void run(Request request) throws SQLException {
    if (source.rules().limitsPercentage()) {
      long kept =
          Queries.readAll(request.wire().query(count, 0, 0, false), row -> row.getLong(1)).get(0);
      request.execution().countKeptBySource(kept);
    }
    if (narrowed != null) {
      drain(
          request.wire().query(narrowed, 0, source.dialect().streamingFetchSize(), false),
          request.execution());
    }
  }

  boolean findsRows() {
    return narrowed != null;
  }

  Name table() {
    return scan.table().name();
  }

  /** Sweeps the whole table with a statement of another connection. */
  void run(Statement statement, Execution execution) throws SQLException {
    statement.setFetchSize(source.dialect().streamingFetchSize());
    drain(statement.executeQuery(ofWholeTable), execution);
  }

  private void drain(ResultSet dirty, Execution execution) throws SQLException {
    try (KeptRows rows = scan.open(dirty, execution)) {
      while (rows.next()) {
        execution.checkRunning();
      }
    }
  }
}
