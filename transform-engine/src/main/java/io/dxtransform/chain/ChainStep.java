package io.dxtransform.chain;

import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepEffects.Behavior;
import io.dxtransform.table.Field;
import org.jspecify.annotations.Nullable;

/** A bound step with its position in the chain, its name and its {@code onError}. */
final class ChainStep {
  final int position;
  final String name;
  final @Nullable Field column;
  final Step bound;
  final StepEffects effects;
  final OnError onError;

  /** Whether the step, or the reading of a source value for it, can throw. */
  final boolean mayThrow;

  ChainStep(
      int position,
      String name,
      @Nullable Field column,
      Step step,
      OnError onError,
      boolean readsUnreadable) {
    this.position = position;
    this.name = name;
    this.column = column;
    bound = step;
    this.onError = onError;
    effects = step.effects();
    mayThrow = readsUnreadable || effects.has(Behavior.THROWS);
  }

  String label() {
    return column == null ? name : name + "(" + column.name() + ")";
  }

  /** Whether the step can make a row dirty or fail the statement. */
  boolean mayFail() {
    return mayThrow && onError != OnError.NULL;
  }

  boolean mayLoseRow() {
    return mayFail() || effects.has(Behavior.DROPS);
  }
}
