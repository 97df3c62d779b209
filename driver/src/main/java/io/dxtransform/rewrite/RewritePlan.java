package io.dxtransform.rewrite;

import io.dxtransform.chain.Execution;
import io.dxtransform.dialect.Stage;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.source.Source;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The user's own text, with a subquery in the place of each protected table. */
public final class RewritePlan implements Plan {
  private final Source source;
  private final Sweeper sweeper;
  private final List<Subquery> subqueries = new ArrayList<>();
  private final List<StagedSubquery> staged = new ArrayList<>();
  private final List<Sweep> sweeps = new ArrayList<>();
  private final Sql sql;
  private final List<@Nullable Header> headers;
  private final boolean quotesLiterals;

  public RewritePlan(Planning planning, Sweeper sweeper) throws SQLException {
    this.source = planning.source();
    this.sweeper = sweeper;
    Uses uses = new Uses(planning);
    Risks risks = new Risks(planning, uses);
    Edits edits = new Edits(planning.outline(), source);
    long size = 0;
    for (FromItem item : planning.outline().items()) {
      if (item.isProtected()) {
        BitSet needed = uses.needed(item);
        Subquery subquery = subquery(planning, item, needed, risks);
        subqueries.add(subquery);
        size += subquery.sql().length();
        Lexer.requireShort(size / 4);
        String alias = edits.substitute(item, subquery.sql().tokens());
        KeyGrouping.keep(planning, item, needed, alias, edits);
      }
    }
    sql = new Sql().add(edits.apply());
    headers = Headers.of(planning);
    quotesLiterals = edits.quotesLiterals();
  }

  private Subquery subquery(Planning planning, FromItem item, BitSet needed, Risks risks)
      throws SQLException {
    try {
      SqlSubquery inSql = new SqlSubquery(planning, item, needed, risks);
      Sweep sweep = inSql.sweep();
      if (sweep != null) {
        sweeps.add(sweep);
      }
      return inSql;
    } catch (NoSqlForm e) {
      staged.add(
          new StagedSubquery(
              planning, item, needed, staged.size(), String.valueOf(e.getMessage())));
      return staged.get(staged.size() - 1);
    }
  }

  public boolean stagesRows() {
    return !staged.isEmpty();
  }

  /** Whether a label of ours holds one of the statement's literals. */
  public boolean quotesLiterals() {
    return quotesLiterals;
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    Execution execution = request.execution();
    boolean awaited = source.rules().hasErrorLimit() || source.rules().warns();
    List<Stage> stages = new ArrayList<>();
    if (!staged.isEmpty() || (awaited && !sweeps.isEmpty())) {
      source.streaming(() -> prepare(request, stages, awaited));
    }
    execution.finish();
    Outcome outcome = request.wire().deliver(sql, stages);
    outcome.describe(headers);
    if (!awaited) {
      sweeps.forEach(sweeper::request);
    }
    return outcome;
  }

  private List<Stage> prepare(Request request, List<Stage> stages, boolean sweepNow)
      throws SQLException {
    Set<String> swept = new HashSet<>();
    for (Sweep sweep : sweepNow ? sweeps : Collections.<Sweep>emptyList()) {
      if (swept.add(sweep.identity(request))) {
        sweep.run(request);
      }
    }
    long used = 0;
    for (StagedSubquery subquery : staged) {
      Stage stage = subquery.fill(request, used);
      used += stage.bytes();
      stages.add(stage);
    }
    return stages;
  }

  private List<Stage> emptyStages() {
    return staged.stream().map(StagedSubquery::empty).collect(Collectors.toList());
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    ResultSetMetaData real = request.wire().describe(sql, emptyStages());
    return real == null ? null : Description.of(real, headers);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return request.wire().parameters(sql, emptyStages());
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    List<String> lines = new ArrayList<>();
    lines.add("route: rewrite");
    for (Subquery subquery : subqueries) {
      lines.addAll(subquery.explain(request));
    }
    lines.add("sql: " + request.wire().show(sql, emptyStages()));
    return lines;
  }
}
