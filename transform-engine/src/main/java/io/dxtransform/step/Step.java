package io.dxtransform.step;

import io.dxtransform.step.sql.NoSqlForm;

/** A built-in step, script or plugin, bound to a table. Immutable, and shared between threads. */
public interface Step {
  StepEffects effects();

  /** Gives a worker to one run, which uses this one Row throughout and closes the worker. */
  StepWorker open(Row row);

  /**
   * Whether the step is a function of its column alone that never gives two values one result, and
   * gives NULL for no other value. The planner then compares raw values in place of its results. So
   * with equal parameters it must be the same function on all columns of one kind, whatever their
   * declared length.
   */
  default boolean isOneToOne() {
    return false;
  }

  /**
   * Whether it surely does the same to a row each time. A user's code may draw lots, or keep state.
   */
  default boolean isDeterministic() {
    return true;
  }

  /** Whether it is meant for keys: it is one to one, or is so but for rare values or by chance. */
  default boolean suitsKeys() {
    return isOneToOne();
  }

  /** Whether the step may choose to leave a value as it is, as any script may. */
  default boolean mayLeaveValue() {
    return effects().has(StepEffects.Behavior.SKIPS_WRITES);
  }

  /** Does to the expressions exactly what a worker does to the values. */
  default void sql(SqlRow row) throws NoSqlForm {
    throw new NoSqlForm("it runs only in the JVM");
  }
}
