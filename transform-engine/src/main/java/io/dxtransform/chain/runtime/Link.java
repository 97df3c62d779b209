package io.dxtransform.chain.runtime;

import io.dxtransform.step.Effects;
import io.dxtransform.step.Effects.Trait;
import io.dxtransform.step.Step;
import io.dxtransform.table.Field;
import org.jspecify.annotations.Nullable;

/** A step in its place in a chain. */
final class Link {
  final int position;
  final String name;
  final @Nullable Field column;
  final Step step;
  final Effects effects;
  final OnError onError;

  /** Whether the step, or the reading of a source value for it, can throw. */
  final boolean mayThrow;

  Link(
      int position,
      String name,
      @Nullable Field column,
      Step step,
      OnError onError,
      boolean readsOddValues) {
    this.position = position;
    this.name = name;
    this.column = column;
    this.step = step;
    this.onError = onError;
    effects = step.effects();
    mayThrow = readsOddValues || effects.has(Trait.THROWS);
  }

  String label() {
    return column == null ? name : name + "(" + column.name() + ")";
  }

  /** Whether a failure costs the row or the statement. */
  boolean mayFail() {
    return mayThrow && onError != OnError.NULL;
  }

  boolean decidesFate() {
    return mayFail() || effects.has(Trait.DROPS);
  }
}
