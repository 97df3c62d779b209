package io.dxtransform.calcite.model;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.audit.AuditRecord;
import io.dxtransform.audit.AuditedStatement;
import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.Federation.Query;
import io.dxtransform.calcite.plan.UncheckedSqlException;
import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import io.dxtransform.planner.Redaction;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.util.Holder;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Calcite connection's statement on our operators if it reads only our schemas, since
 * Calcite's runtime would round and wrap its numbers.
 *
 * <p>The hooks are JVM-wide because a schema has no other way in. The prepare factory belongs to
 * Calcite's driver, and no connection property replaces it. A planner rule gets neither the
 * statement's text nor a tree whose constants are still unrounded. A hook for one thread would miss
 * a connection that moves to another.
 *
 * <p>Other statements are unaffected: the first hook only records the text, and the second does
 * nothing unless Calcite resolved one of our tables while it prepared that very statement.
 */
final class PlannerHook {
  private static final ThreadLocal<PlannerHook> PREPARING = new ThreadLocal<>();

  private final String sql;

  /** Weak, since a statement that fails validation leaves this object on its thread. */
  private final WeakReference<CalcitePrepare.Context> prepared = new WeakReference<>(context());

  private final Set<Federation> federations = new HashSet<>();

  private PlannerHook(String sql) {
    this.sql = sql;
  }

  @SuppressWarnings("deprecation") // A hook for one thread would miss the others.
  static void install() {
    Consumer<Object[]> parsed = statement -> PREPARING.set(new PlannerHook((String) statement[0]));
    Consumer<Holder<Program>> optimizing = PlannerHook::optimize;
    Hook.PARSE_TREE.add(parsed);
    Hook.PROGRAM.add(optimizing);
  }

  private static CalcitePrepare.@Nullable Context context() {
    try {
      return CalcitePrepare.Dummy.peek();
    } catch (RuntimeException | AssertionError e) {
      // Calcite has no way to ask whether a statement is being prepared.
      return null;
    }
  }

  /** Records that the statement being prepared reads a table of this federation. */
  static void recordUse(Federation federation) {
    PlannerHook statement = PREPARING.get();
    if (statement != null) {
      statement.federations.add(federation);
    }
  }

  /** Runs a step of preparing the current statement, whose failure goes to the audit log. */
  static <T extends @Nullable Object> T audited(Federation federation, SqlSupplier<T> step) {
    return audited(PREPARING.get(), federation, step);
  }

  private static <T extends @Nullable Object> T audited(
      @Nullable PlannerHook statement, Federation federation, SqlSupplier<T> step) {
    return UncheckedSqlException.call(
        () -> {
          try {
            return step.run();
          } catch (SQLException e) {
            AuditLog log = federation.auditLog();
            if (log != null && statement != null) {
              AuditRecord record = log.newRecord();
              record.start(AuditedStatement.unplanned(Redaction.ofStandard(statement.sql)));
              record.end(e);
            }
            throw e;
          }
        });
  }

  private static void optimize(Holder<Program> holder) {
    PlannerHook statement = PREPARING.get();
    PREPARING.remove();
    if (statement == null
        || statement.federations.isEmpty()
        || statement.prepared.get() != context()) {
      return;
    }
    holder.set(
        (planner, rel, traits, materializations, lattices) -> {
          Federation federation = statement.federations.iterator().next();
          Query query =
              PlannerHook.<@Nullable Query>audited(
                  statement, federation, () -> statement.planOn(federation));
          if (query != null) {
            return new FederatedQueryRel(rel, federation, query);
          }
          audited(statement, federation, () -> CalciteRuntimeGuard.check(rel));
          return Programs.standard().run(planner, rel, traits, materializations, lattices);
        });
  }

  /** Null if the statement names a table or view that is not the federation's. */
  private @Nullable Query planOn(Federation federation) throws SQLException {
    CalcitePrepare.Context context = prepared.get();
    if (context == null || federations.size() > 1) {
      return null;
    }
    boolean quoted = StringUtils.containsAny(sql, '"', '`', '[');
    if (quoted && context.config().quoting() != Quoting.DOUBLE_QUOTE) {
      return null;
    }
    for (String name : federation.sources().keySet()) {
      CalciteSchema named = context.getRootSchema().getSubSchema(name, false);
      if (named != null
          && !(named.schema instanceof SourceSchema
              && ((SourceSchema) named.schema).isOf(federation))) {
        return null;
      }
    }
    try {
      return federation.prepare(sql, String.join(".", context.getDefaultSchemaPath()));
    } catch (SQLException e) {
      if (SqlState.isUnknownName(e) || sql.matches("(?is)\\s*explain.*")) {
        return null;
      }
      throw e;
    }
  }
}
