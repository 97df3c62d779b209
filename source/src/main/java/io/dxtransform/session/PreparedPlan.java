package io.dxtransform.session;

import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.PlanRunner;
import io.dxtransform.plan.Plan;

/** A plan on one session, with its runner and the check that keeps it in step with the catalog. */
final class PreparedPlan {
  final Plan plan;
  final PlanRunner runner;
  final CatalogCheck check;
  final boolean reads;

  PreparedPlan(Plan plan, PlanRunner runner, CatalogCheck check) {
    this.plan = plan;
    this.runner = runner;
    this.check = check;
    this.reads = plan.reads();
  }

  /** Whether it serves every statement of the same shape, for as long as the catalog holds. */
  boolean isReusable() {
    return reads && plan.fitsOtherLiterals;
  }
}
