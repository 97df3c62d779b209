package io.dxtransform.chain;

import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepEffects.Behavior;
import io.dxtransform.table.Field;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A bound step with its position in the chain, its name and its {@code onError}. */
final class ChainStep {
  /** The name of the step that {@link Chain#withNulls} adds. */
  static final String NULL = "null";

  final int position;
  final String name;
  final @Nullable Field column;
  final Step bound;
  final StepEffects effects;
  final OnError onError;

  /** Equal for steps with the same name and parameters. It holds their keys, so never show it. */
  final String signature;

  /** The fields that the step is declared to mask. */
  final BitSet masks;

  /** Whether the step, or the reading of a source value for it, can throw. */
  final boolean mayThrow;

  ChainStep(
      int position,
      String name,
      @Nullable Field column,
      Step step,
      OnError onError,
      boolean readsUnreadable,
      String signature,
      BitSet masks) {
    this.signature = signature;
    this.masks = masks;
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
