package io.dxtransform.jdbc;

import io.dxtransform.audit.AuditRecord;
import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.Federation.Query;
import io.dxtransform.calcite.PlanCursor;
import io.dxtransform.chain.Execution;
import io.dxtransform.execute.ExplainRunner;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.PlanRunner;
import io.dxtransform.execute.Request;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.result.Description;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.result.Rows;
import io.dxtransform.result.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query that Calcite answers from the sources' transformed rows. */
final class CalciteRunner implements PlanRunner {
  private static final Pattern EXPLAIN =
      Pattern.compile("\\s*EXPLAIN\\s+((QUERY\\s+)?PLAN\\s+(FOR\\s+)?)?", Pattern.CASE_INSENSITIVE);

  private final Query query;
  private final long maxMemory;

  private CalciteRunner(Query query, long maxMemory) {
    this.query = query;
    this.maxMemory = maxMemory;
  }

  static PlanRunner of(Federation federation, String sql) throws SQLException {
    Lexer.requireShort(sql.length());
    Matcher explain = EXPLAIN.matcher(sql);
    boolean explains = explain.lookingAt();
    Query query = federation.prepare(explains ? sql.substring(explain.end()) : sql);
    PlanRunner plan = new CalciteRunner(query, federation.rules().maxMemory());
    return explains ? new ExplainRunner(plan) : plan;
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    AuditRecord audit = request.audit();
    if (audit != null) {
      audit.start(query.audited());
    }
    List<@Nullable Object> values = new ArrayList<>();
    request.parameters().requireAtMost(query.parameters().size());
    for (int number = 1; number <= query.parameters().size(); number++) {
      values.add(request.parameters().value(number));
    }
    @SuppressWarnings("NullAway") // It cannot read type annotations from another module's classes.
    PlanCursor cursor = query.open(values, request.execution());
    Rows rows = new CursorRows(cursor, describe(request), request.execution(), request.maxRows());
    try {
      request.working(cursor::cancel);
    } catch (SQLException e) {
      cursor.close();
      throw e;
    }
    return Outcome.of(request.scrollable() ? ListRows.read(rows, maxMemory) : rows);
  }

  @Override
  public Description describe(Request request) {
    return Description.of(query.columns());
  }

  @Override
  public ParameterTypes parameters(Request request) {
    return new ParameterTypes(query.parameters());
  }

  @Override
  public List<String> explain(Request request) {
    return query.explain();
  }

  private static final class CursorRows implements Rows {
    private final PlanCursor cursor;
    private final Description description;
    private final Execution execution;
    private long left;
    private @Nullable Object @Nullable [] row;

    CursorRows(PlanCursor cursor, Description description, Execution execution, long maxRows) {
      this.cursor = cursor;
      this.description = description;
      this.execution = execution;
      this.left = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    }

    @Override
    public boolean next() throws SQLException {
      row = left-- > 0 ? cursor.next() : null;
      if (row == null) {
        cursor.close();
        execution.finish();
      }
      return row != null;
    }

    @Override
    public Description description() {
      return description;
    }

    @Override
    public Value own(int column) {
      return Value.of(Objects.requireNonNull(row)[column - 1]);
    }

    @Override
    public void close() throws SQLException {
      cursor.close();
    }
  }
}
