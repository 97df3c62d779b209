package io.dxtransform.rewrite;

import io.dxtransform.chain.Execution;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Stage;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.plan.ScanReader;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.source.Source;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The user's own text, with a subquery in the place of each protected table. */
public final class RewritePlan implements Plan {
  private final Source source;
  private final Rewriting rewriting;
  private final DirtyRowScanner sweeper;
  private final List<Subquery> subqueries = new ArrayList<>();
  private final List<StagedSubquery> staged = new ArrayList<>();
  private final List<DirtyRowScan> sweeps = new ArrayList<>();
  private final Sql plainSql;
  private final Sql preparedSql;
  private final List<@Nullable Header> headers;
  private final boolean quotesLiterals;
  private boolean mayOverflow;

  public RewritePlan(Planning planning, DirtyRowScanner sweeper) throws SQLException {
    this.source = planning.source();
    this.rewriting = Objects.requireNonNull(source.dialect().rewriting());
    this.sweeper = sweeper;
    Edits edits = substitute(planning);
    plainSql = new Sql().add(edits.apply());
    boolean escapes = plainSql.tokens().stream().anyMatch(token -> token.is("{"));
    preparedSql = escapes ? new Sql().add(edits.apply(true)) : plainSql;
    headers = Headers.of(planning);
    quotesLiterals = edits.quotesLiterals();
  }

  /** Puts a subquery in the place of each protected table. */
  private Edits substitute(Planning planning) throws SQLException {
    for (FromItem item : planning.outline().items()) {
      if (item.expansion() != null) {
        ExpandedTypes.apply(planning, item, sweeper);
      }
    }
    RequiredColumns uses = new RequiredColumns(planning);
    LeakAnalysis risks = new LeakAnalysis(planning, uses);
    Edits edits = new Edits(planning.outline(), source);
    WholeRows wholeRows = new WholeRows(planning, uses);
    long size = 0;
    for (FromItem item : planning.outline().items()) {
      if (item.isProtected()) {
        BitSet needed = uses.needed(item);
        ComputedColumns computed = new ComputedColumns(planning.dialect(), item, needed);
        Subquery subquery = subquery(planning, item, computed, risks);
        subqueries.add(subquery);
        size += subquery.sql().length();
        Lexer.requireShort(size / 4);
        String alias = edits.substitute(item, computed.over(subquery.sql()).tokens());
        wholeRows.keepType(item, alias, edits);
        KeyGrouping.keep(planning, item, needed, wholeRows.isUsed(item), alias, edits);
      }
    }
    edits.qualifyTables();
    return edits;
  }

  private Subquery subquery(
      Planning planning, FromItem item, ComputedColumns computed, LeakAnalysis risks)
      throws SQLException {
    try {
      SqlSubquery inSql =
          new SqlSubquery(
              planning,
              item,
              computed.stored(),
              risks,
              !computed.isEmpty(),
              query -> new Sql().add(substitute(query).apply()));
      mayOverflow |= inSql.mayOverflow(rewriting);
      DirtyRowScan sweep = inSql.sweep();
      if (sweep != null) {
        sweeps.add(sweep);
      }
      return inSql;
    } catch (NoSqlForm e) {
      staged.add(
          new StagedSubquery(
              planning,
              item,
              computed.stored(),
              staged.size(),
              String.valueOf(e.getMessage()),
              sweeper));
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
    Outcome outcome;
    try (Stages stages = new Stages(source, staged)) {
      if (!staged.isEmpty() || (awaited && !sweeps.isEmpty())) {
        source.streaming(() -> prepare(request, stages, awaited));
        ScanReader.clearDiagnostics(source);
      }
      execution.finish();
      outcome = deliver(request, stages);
    }
    if (!awaited) {
      sweeps.forEach(sweeper::request);
    }
    return outcome;
  }

  private List<Stage> prepare(Request request, Stages stages, boolean sweepNow)
      throws SQLException {
    Set<String> swept = new HashSet<>();
    for (DirtyRowScan sweep : sweepNow ? sweeps : Collections.<DirtyRowScan>emptyList()) {
      if (swept.add(sweep.identity(request))) {
        sweep.run(request);
      }
    }
    return stages.fill(request);
  }

  private Outcome deliver(Request request, Stages stages) throws SQLException {
    Sql sql = sql(request);
    try {
      Outcome outcome = request.wire().deliver(sql, stages.fitInto(sql, request));
      outcome.describe(headers);
      if (mayOverflow || stages.wereSentAhead()) {
        outcome.whenSent(
            warnings -> {
              stages.release();
              rewriting.requireNoOverflow(mayOverflow ? warnings : null);
            });
      }
      return outcome;
    } catch (SQLException | RuntimeException e) {
      stages.releaseAfter(e);
      throw e;
    }
  }

  /** The two differ only in the labels of JDBC escapes. */
  private Sql sql(Request request) {
    return request.prepared() ? preparedSql : plainSql;
  }

  private List<Stage> emptyStages() {
    return Stages.empty(staged);
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    ResultSetMetaData real = request.wire().describe(sql(request), emptyStages());
    return real == null ? null : Description.of(real, headers);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return request.wire().parameters(sql(request), emptyStages());
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    List<String> lines = new ArrayList<>();
    lines.add("route: rewrite");
    for (Subquery subquery : subqueries) {
      lines.addAll(subquery.explain(request));
    }
    lines.add("sql: " + request.wire().show(sql(request), emptyStages()));
    return lines;
  }
}
