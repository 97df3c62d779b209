package io.dxtransform.execute;

import io.dxtransform.chain.Execution;
import io.dxtransform.database.JdbcCatalog;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.DirtyRowScan;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.result.Rows;
import io.dxtransform.source.Source;
import io.dxtransform.table.FieldType;
import java.io.IOException;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fills a plan's stages, if it has any, and gives the client the results of its SQL. The subclasses
 * produce their rows in another way, and inherit how a plan is described.
 */
public class QueryRunner implements PlanRunner {
  final Source source;
  private final DirtyRowScanner dirtyRows;
  private final QueryPlan plan;
  private final List<StageFiller> fillers = new ArrayList<>();
  private final List<@Nullable Header> headers;

  QueryRunner(Source source, DirtyRowScanner dirtyRows, QueryPlan plan) {
    this.source = source;
    this.dirtyRows = dirtyRows;
    this.plan = plan;
    this.headers = Header.of(plan.columns, source.dialect());
    plan.stages.forEach(stage -> fillers.add(new StageFiller(source, dirtyRows, stage)));
  }

  /** The runner for a plan's route. */
  public static PlanRunner of(Source source, DirtyRowScanner dirtyRows, Plan plan)
      throws SQLException {
    QueryPlan query = plan.query;
    PlanRunner runner =
        query.stream != null
            ? new StreamRunner(source, dirtyRows, query)
            : new QueryRunner(source, dirtyRows, query);
    return plan.explains ? new ExplainRunner(runner) : runner;
  }

  /** Runs a query that returns no rows, with empty stages, to learn the types of its columns. */
  public static List<FieldType> columnTypes(Source source, QueryPlan plan) throws SQLException {
    try (Request request = new Request(source.connection(), false, false)) {
      Rows rows = request.statements().deliver(plan.sql, Stages.empty(source, plan.stages)).rows();
      ResultSetMetaData columns =
          Objects.requireNonNull(Objects.requireNonNull(rows).real()).getMetaData();
      List<FieldType> types = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        types.add(JdbcCatalog.typeOf(columns, i, columns.getColumnTypeName(i)));
      }
      return types;
    }
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    if (plan.passes()) {
      return request.statements().deliver(plan.sql, Collections.emptyList());
    }
    try (Stages stages = fill(request)) {
      return deliver(request, stages);
    }
  }

  @Override
  public Stages fill(Request request) throws SQLException {
    Execution execution = request.execution();
    boolean needsDirtyRowsFirst = source.rules().hasErrorLimit() || source.rules().warns();
    List<DirtyRowScan> first = needsDirtyRowsFirst ? plan.dirtyRowScans : Collections.emptyList();
    Stages stages = new Stages(source, plan.stages, sql(request), request);
    try {
      if (fillers.size() > 1 || !first.isEmpty()) {
        source.streaming(
            () -> {
              dirtyRows.runNow(first, request);
              return stages.fill(fillers);
            });
      } else {
        // One scan needs a transaction only if it is long, which its filler finds out.
        stages.fill(fillers);
      }
      if (!fillers.isEmpty() || !first.isEmpty()) {
        ScanReader.clearDiagnostics(source);
      }
      execution.finish();
      stages.fitIntoStatement();
    } catch (SQLException | RuntimeException | Error e) {
      stages.close();
      stages.releaseAfter(e);
      throw e;
    }
    if (!needsDirtyRowsFirst) {
      plan.dirtyRowScans.forEach(dirtyRows::runLater);
    }
    return stages;
  }

  /** Sends the SQL, once the stages are filled. */
  Outcome deliver(Request request, Stages stages) throws SQLException {
    try {
      Outcome outcome = request.statements().deliver(stages.sql(), stages.filled());
      outcome.describe(headers);
      if (plan.mayOverflow || stages.wereSentAhead()) {
        outcome.whenSent(
            warnings -> {
              stages.release();
              source.database().requireNoOverflow(plan.mayOverflow ? warnings : null);
            });
      }
      return outcome;
    } catch (SQLException | RuntimeException e) {
      stages.releaseAfter(e);
      if (e.getCause() instanceof IOException) {
        // A stop ends the stream of a stage, which the real driver reports as a bad parameter.
        request.requireRunning();
      }
      throw e;
    }
  }

  Sql sql(Request request) {
    return request.prepared() ? plan.preparedSql : plan.sql;
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    ResultSetMetaData real =
        request.statements().describe(sql(request), Stages.empty(source, plan.stages));
    return real == null ? null : Description.of(real, headers);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return request.statements().parameters(sql(request), Stages.empty(source, plan.stages));
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    return plan.explain(
        request.prepared(),
        (sql, stages) -> request.statements().show(sql, Stages.empty(source, stages)));
  }
}
