package io.dxtransform.step.builtin;

import io.dxtransform.step.Effects;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.Worker;

/** A bound step that keeps nothing between rows, and so is its own worker on every thread. */
abstract class StatelessStep implements Step, Worker {
  private final Effects effects;

  StatelessStep(Effects effects) {
    this.effects = effects;
  }

  @Override
  public final Effects effects() {
    return effects;
  }

  @Override
  public final Worker open(Row row) {
    return this;
  }
}
