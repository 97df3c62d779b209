package io.dxtransform.session;

import io.dxtransform.audit.AuditedStatement;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.PlanRunner;
import io.dxtransform.plan.Plan;
import io.dxtransform.planner.Redaction;
import org.jspecify.annotations.Nullable;

/** A plan on one session, with its runner and the check that keeps it in step with the catalog. */
public final class PreparedPlan {
  public final Plan plan;
  public final PlanRunner runner;
  public final CatalogCheck check;

  /** What a gateway's protocol keeps for as long as the plan lasts. */
  public @Nullable Object attachment;

  private @Nullable AuditedStatement audited;

  PreparedPlan(Plan plan, PlanRunner runner, CatalogCheck check) {
    this.plan = plan;
    this.runner = runner;
    this.check = check;
  }

  /** Whether it serves every statement of the same shape, for as long as the catalog holds. */
  public boolean isReusable() {
    return plan.reads && plan.fitsOtherLiterals;
  }

  /** Texts that share a plan differ only in their literals, so the first one serves them all. */
  public AuditedStatement audited(String sql, Dialect dialect) {
    if (audited == null) {
      audited =
          new AuditedStatement(
              Redaction.of(sql, dialect),
              plan.columnsRead,
              plan.explains ? "explain" : plan.query.route());
    }
    return audited;
  }
}
