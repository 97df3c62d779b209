package io.dxtransform.step;

/** A bound step that keeps nothing between rows, and so is its own worker on every thread. */
public abstract class StatelessStep implements Step, StepWorker {
  private final StepEffects effects;

  protected StatelessStep(StepEffects effects) {
    this.effects = effects;
  }

  @Override
  public final StepEffects effects() {
    return effects;
  }

  @Override
  public final StepWorker open(Row row) {
    return this;
  }
}
