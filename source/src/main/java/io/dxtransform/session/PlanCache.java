package io.dxtransform.session;

import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.DirtyRowScanner;
import io.dxtransform.execute.QueryRunner;
import io.dxtransform.execute.Request;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.StatementShape;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.planner.Planner;
import io.dxtransform.planner.context.Describer;
import io.dxtransform.protection.CatalogCache;
import io.dxtransform.source.Source;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans one session's statements, and keeps the plans for as long as its catalog holds. */
final class PlanCache implements Describer {
  private static final int MOST_PLANS = 256;
  private static final int LONGEST_KEPT = 20_000;

  /** A plan takes about a hundred bytes for each character of its text. */
  private static final long MOST_CHARACTERS = Runtime.getRuntime().maxMemory() / 2000;

  private final Source source;
  private final DirtyRowScanner dirtyRows;
  private final Planner planner;
  private final CatalogCache catalog;
  private final Map<String, PreparedPlan> plans = new LinkedHashMap<>(16, 0.75f, true);
  private long characters;
  private long generation = -1;
  private boolean streams = true;
  private boolean givesFewRows;

  PlanCache(Source source, DirtyRowScanner dirtyRows, boolean pushdown) {
    this.source = source;
    this.dirtyRows = dirtyRows;
    this.catalog = source.catalog().cache();
    this.planner = new Planner(source.catalog(), this, pushdown);
  }

  /** Null if the planner has no route for the statement, which started at the given time. */
  @Nullable PreparedPlan get(Session.Text text, Request request, long start) throws SQLException {
    long now = catalog.generation();
    if (now != generation) {
      plans.clear();
      characters = 0;
      generation = now;
    }
    String signature = request.prepared() ? request.parameters().signature() : "";
    givesFewRows = request.maxRows() > 0 && request.maxRows() <= StreamPlan.FEW_ROWS;
    signature = givesFewRows ? "few " + signature : signature;
    Kept kept = text.kept;
    if (kept != null && kept.generation == now && kept.signature.equals(signature)) {
      return kept.plan;
    }
    PreparedPlan plan = cachedOrNew(text, signature, request, start);
    text.kept =
        plan != null && plan.isReusable() && request.prepared()
            ? new Kept(plan, now, signature)
            : null;
    return plan;
  }

  private @Nullable PreparedPlan cachedOrNew(
      Session.Text text, String signature, Request request, long start) throws SQLException {
    String sql = text.sql;
    streams = text.streams;
    ParameterStyle plain = text.style == ParameterStyle.NUMBERED ? text.style : ParameterStyle.NONE;
    StatementShape shape =
        request.prepared() ? null : new StatementShape(Lexer.read(sql, source.dialect(), plain));
    String key = shape == null ? "\0" + signature + " " + sql : shape.key();
    key = givesFewRows ? "\0few " + key : key;
    key = streams ? key : "\0\0" + key;
    if (shape != null) {
      request.setLiterals(shape.literals());
    }
    PreparedPlan prepared = plans.get(key);
    if (prepared != null) {
      return prepared;
    }
    CatalogCheck check = new CatalogCheck(source, catalog.track());
    try {
      Plan plan =
          shape == null
              ? planner.plan(sql, text.style, request.parameters())
              : planner.plan(shape.tokens(), request.parameters());
      prepared =
          plan == null
              ? null
              : new PreparedPlan(plan, QueryRunner.of(source, dirtyRows, plan), check);
    } catch (SQLException e) {
      // A refusal that rests on an old answer is as wrong as a result that does.
      if (!source.hasFailedTransaction(e)) {
        check.require(start);
      }
      throw e;
    } finally {
      catalog.track();
    }
    if (prepared != null && prepared.isReusable() && sql.length() <= LONGEST_KEPT) {
      plans.put(key, prepared);
      characters += key.length();
      while (plans.size() > MOST_PLANS || characters > MOST_CHARACTERS) {
        String oldest = plans.keySet().iterator().next();
        plans.remove(oldest);
        characters -= oldest.length();
      }
    }
    return prepared;
  }

  /** Whether a query reaches a protected table, as the catalog is now. */
  boolean reaches(String sql) throws SQLException {
    long start = System.nanoTime();
    CatalogCache.Dependencies dependencies = catalog.track();
    try {
      boolean reaches = planner.reaches(sql);
      return dependencies.holdSince(start) ? reaches : planner.reaches(sql);
    } catch (SQLException e) {
      if (source.hasFailedTransaction(e) || dependencies.holdSince(start)) {
        throw e;
      }
      return planner.reaches(sql);
    }
  }

  @Override
  public List<FieldType> columnTypes(QueryPlan query) throws SQLException {
    return QueryRunner.columnTypes(source, query);
  }

  @Override
  public boolean canPrint(FieldType type) throws SQLException {
    return source.database().values().printer(type) != null;
  }

  @Override
  public boolean streams() {
    return streams;
  }

  @Override
  public boolean givesFewRows() {
    return givesFewRows;
  }

  /** The plan that a prepared statement holds on to, which spares it the lookup. */
  static final class Kept {
    private final PreparedPlan plan;
    private final long generation;
    private final String signature;

    Kept(PreparedPlan plan, long generation, String signature) {
      this.plan = plan;
      this.generation = generation;
      this.signature = signature;
    }
  }
}
