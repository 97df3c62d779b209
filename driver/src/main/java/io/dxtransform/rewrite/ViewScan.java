package io.dxtransform.rewrite;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.plan.RowSource;
import io.dxtransform.result.Result;
import io.dxtransform.result.Rows;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.scan.TableScan;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.Objects;

/**
 * The rows of a view that has a chain of its own, and reads protected tables. The query that feeds
 * the chain is planned like one of the user's, so it sees those tables transformed.
 */
final class ViewScan implements RowSource {
  private final Dialect dialect;
  private final TableScan scan;
  private final Plan rows;

  ViewScan(Planning planning, TableScan scan, FromItem view, DirtyRowScanner sweeper)
      throws SQLException {
    this.dialect = planning.dialect();
    this.scan = scan;
    Sql where = PredicatePushdown.of(planning, view).and(scan.precondition());
    rows =
        new RewritePlan(
            planning.overExpansion(scan.selectList(), view, where, Rewriting.allRows(dialect)),
            sweeper);
  }

  @Override
  public KeptRows open(Request request, MemoryReservation memory) throws SQLException {
    SessionScan inSession = scan.in(dialect);
    long maxRows = request.maxRows();
    int fetchSize = request.fetchSize();
    request.setMaxRows(0);
    request.setFetchSize(dialect.streamingFetchSize());
    try {
      Rows transformed = Objects.requireNonNull(rows.execute(request).rows());
      return inSession.open(Result.detached(transformed, false), request.execution());
    } finally {
      request.setMaxRows(maxRows);
      request.setFetchSize(fetchSize);
    }
  }

  @Override
  public String show(Request request) throws SQLException {
    return String.join("; ", rows.explain(request));
  }
}
