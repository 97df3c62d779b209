package io.dxtransform.calcite;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dxtransform.audit.AuditLog;
import io.dxtransform.audit.AuditedStatement;
import io.dxtransform.calcite.plan.FederatedPlan;
import io.dxtransform.calcite.plan.FederatedPlanner;
import io.dxtransform.calcite.plan.SqlSemantics;
import io.dxtransform.calcite.read.Namespace;
import io.dxtransform.calcite.read.ScanConnectionPool;
import io.dxtransform.calcite.read.ViewReader;
import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import io.dxtransform.planner.Redaction;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Sources that one query can read together. Calcite loads when the first query is planned. */
public final class Federation implements AutoCloseable {
  /** The characters of SQL whose plans are kept. Each plan counts for a thousand more. */
  private static final int CACHED_CHARACTERS = 256_000;

  private static final int PLAN_WEIGHT = 1000;

  private final Rules rules;
  private final @Nullable RowAccounting accounting;
  private final Map<String, Source> sources;
  private final Namespace namespace;
  private final SqlSemantics semantics;
  private final List<AutoCloseable> owned;
  private final Set<PlanCursor> cursors = ConcurrentHashMap.newKeySet();
  private final Cache<List<Object>, FederatedPlan> plans =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_CHARACTERS)
          .weigher(
              (List<Object> key, FederatedPlan plan) ->
                  PLAN_WEIGHT + ((String) key.get(0)).length())
          .executor(Runnable::run)
          .build();
  private @Nullable AuditLog auditLog;
  private volatile String schema = "";
  private volatile boolean closed;

  private Federation(
      Rules rules,
      @Nullable RowAccounting accounting,
      Map<String, Source> sources,
      Namespace namespace,
      SqlSemantics semantics,
      List<AutoCloseable> owned) {
    this.rules = rules;
    this.accounting = accounting;
    this.sources = Collections.unmodifiableMap(sources);
    this.namespace = namespace;
    this.semantics = semantics;
    this.owned = owned;
  }

  /**
   * Opens the named sources of a rules file, and leaves nothing open on failure.
   *
   * @param info the client's user and password, for a source that gives none
   * @param roles those that the rules' author wants to try; null for the login's own
   * @param log names the rules and the dirty log, whose connections share their dirty row scans
   */
  public static Federation connect(
      RulesFile file,
      Map<String, String> vars,
      Properties info,
      @Nullable List<String> roles,
      @Nullable Path dirtyLog,
      ClassLoader host,
      boolean pushdown,
      String log)
      throws SQLException {
    List<AutoCloseable> owned = new ArrayList<>();
    try {
      NamedSources named = new NamedSources(file, vars, info, roles, host, owned);
      RowAccounting accounting = named.rules().openAccounting(dirtyLog);
      owned.add(accounting);
      ViewReader views = new ViewReader(accounting, pushdown, log);
      owned.add(views);
      Namespace namespace = new Namespace(views);
      named.addTo(namespace);
      Federation federation =
          new Federation(
              named.rules(), accounting, named.byName(), namespace, SqlSemantics.USUAL, owned);
      federation.schema = namespace.schemas().get(0);
      federation.auditLog = named.user().openAuditLog(named.rules());
      Optional.ofNullable(federation.auditLog).ifPresent(owned::add);
      return federation;
    } catch (SQLException | RuntimeException e) {
      try {
        SqlCloseable.closeAll(owned);
      } catch (SQLException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  /** One source under its own names, on its own connection, which the caller closes. */
  public static Federation over(Source source) throws SQLException {
    ScanConnectionPool pool = new ScanConnectionPool(source);
    Namespace namespace = new Namespace(null);
    DatabaseMetaData meta = source.connection().getMetaData();
    List<String> schemas = Queries.readAll(meta.getSchemas(), row -> row.getString(1));
    schemas.forEach(name -> namespace.add(name, pool, name));
    namespace.add("", pool, "");
    SqlSemantics semantics = SqlSemantics.of(meta);
    namespace.add(semantics.mainSchema(), pool, "");
    List<AutoCloseable> owned = new ArrayList<>(Collections.singleton(pool));
    Federation federation =
        new Federation(
            source.rules(),
            null,
            Collections.singletonMap("", source),
            namespace,
            semantics,
            owned);
    if (!schemas.isEmpty()) {
      federation.schema = Objects.toString(namespace.schema(source.connection().getSchema()), "");
    }
    return federation;
  }

  public Rules rules() {
    return rules;
  }

  /** The row counts and dirty log that {@link #connect} opened. */
  public RowAccounting accounting() {
    return Objects.requireNonNull(accounting);
  }

  /** The audit log that {@link #connect} opened, if the rules keep one. */
  public @Nullable AuditLog auditLog() {
    return auditLog;
  }

  public Map<String, Source> sources() {
    return sources;
  }

  /**
   * The session in which statements on one of the sources that {@link #connect} opened are planned.
   */
  public SourceSession sessionOn(Source source) throws SQLException {
    return Objects.requireNonNull(namespace.views()).sessionOn(source);
  }

  /** The names of a schema's tables and views. */
  public Set<String> tables(String name) throws SQLException {
    return namespace.tables(existing(name));
  }

  /** Plans a query in which tables without a schema are looked for in the given one, if any. */
  public Query prepare(String sql, String current) throws SQLException {
    return new Query(sql, Objects.toString(namespace.schema(current), ""));
  }

  public Query prepare(String sql) throws SQLException {
    return new Query(sql, schema);
  }

  private FederatedPlan plan(String sql, String current, long generation) throws SQLException {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed.");
    }
    List<Object> key = Arrays.asList(sql, current, generation);
    FederatedPlan plan = plans.getIfPresent(key);
    if (plan == null) {
      try {
        plan = FederatedPlanner.plan(sql, namespace, current, semantics);
      } catch (SQLException e) {
        if (!SqlState.isUnknownName(e)) {
          throw e;
        }
        // The table or column may be newer than the cached catalog.
        sources.values().forEach(Source::forget);
        return FederatedPlanner.plan(sql, namespace, current, semantics);
      }
      plans.put(key, plan);
    }
    return plan;
  }

  /** Metadata in which each source is a schema, and columns are as results have them. */
  public DatabaseMetaData metaData() {
    return FederatedMetaData.of(namespace);
  }

  /** The schema of tables whose names have none. At first it is the first source. */
  public @Nullable String schema() {
    return schema.isEmpty() ? null : schema;
  }

  public void setSchema(String name) throws SQLException {
    schema = existing(name);
  }

  private String existing(String name) throws SQLException {
    String found = namespace.schema(name);
    if (found == null) {
      throw SqlState.UNKNOWN_SCHEMA.error(
          "There is no schema \"" + name + "\". There are " + namespace.schemas() + ".");
    }
    return found;
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    List<AutoCloseable> all;
    synchronized (owned) {
      all = new ArrayList<>(owned);
      owned.clear();
    }
    cursors.forEach(PlanCursor::cancel);
    all.addAll(cursors);
    SqlCloseable.closeAll(all);
  }

  /** A query that is planned again when a catalog may have changed. Threads may share it. */
  public final class Query {
    private final String sql;
    private final String current;
    private volatile FederatedPlan plan;
    private volatile long generation;

    Query(String sql, String current) throws SQLException {
      this.sql = sql;
      this.current = current;
      this.generation = namespace.generation();
      this.plan = plan(sql, current, generation);
    }

    public List<Field> columns() {
      return plan.columns();
    }

    public List<FieldType> parameters() {
      return plan.parameters();
    }

    /** What the audit log says of it. */
    public AuditedStatement audited() {
      return new AuditedStatement(Redaction.ofStandard(sql), plan.columnsRead(), "calcite");
    }

    /** The lines of the plan, with the SQL that goes to each source. */
    public List<String> explain() {
      return plan.explain();
    }

    /** Nothing is sent to a source before the cursor's first {@code next}. */
    public PlanCursor open(List<@Nullable Object> parameters, Execution execution)
        throws SQLException {
      List<Field> told = plan.columns();
      long now = closed ? generation : namespace.generation();
      FederatedPlan fresh = now == generation && !closed ? plan : plan(sql, current, now);
      plan = fresh;
      generation = now;
      if (!fresh.columns().equals(told)) {
        throw SqlState.WRONG_STATE.error(
            "The query's columns have changed since it was prepared. Run it again.");
      } else if (parameters.size() < fresh.parameters().size()) {
        throw SqlState.BAD_ARGUMENT.error(
            "Parameter " + (parameters.size() + 1) + " has no value.");
      }
      QueryContext context =
          new QueryContext(
              new ArrayList<>(parameters), execution, rules.maxMemory(), rules.maxDisk());
      PlanCursor cursor = new PlanCursor(fresh, context, cursors);
      cursors.add(cursor);
      return cursor;
    }
  }
}
