package io.dxtransform.guard;

import io.dxtransform.syntax.Outline;
import java.util.List;

/** A statement that the guard let through. */
public final class Cleared {
  private final List<Command> commands;
  private final Outline outline;
  private final boolean reaches;
  private final boolean quotesLiterals;

  Cleared(List<Command> commands, Outline outline, boolean reaches, boolean quotesLiterals) {
    this.commands = commands;
    this.outline = outline;
    this.reaches = reaches;
    this.quotesLiterals = quotesLiterals;
  }

  /** What each of its statements is. */
  public List<Command> commands() {
    return commands;
  }

  /** Its text with the views over protected tables expanded, and its tables resolved. */
  public Outline outline() {
    return outline;
  }

  /** Whether it reaches a protected table, which only queries may. */
  public boolean reaches() {
    return reaches;
  }

  /** Whether a label of ours holds one of its literals. */
  public boolean quotesLiterals() {
    return quotesLiterals;
  }
}
