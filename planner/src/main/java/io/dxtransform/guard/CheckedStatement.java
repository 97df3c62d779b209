package io.dxtransform.guard;

import io.dxtransform.catalog.Name;
import io.dxtransform.lexer.Token;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** A statement that the guard let through. */
public final class CheckedStatement {
  private final List<Command> commands;
  private final Outline outline;
  private final List<Token> tokens;
  private final Set<Name> readIndirectly;
  private final boolean reaches;
  private final boolean quotesLiterals;
  private final boolean runsUserCode;
  private final boolean overloadsBuiltIns;
  private final boolean overloadsOwnSql;

  CheckedStatement(
      List<Command> commands,
      Outline outline,
      List<Token> tokens,
      boolean reaches,
      boolean quotesLiterals,
      TableResolver tables)
      throws SQLException {
    RoutineGuard routines = tables.routines();
    this.readIndirectly = tables.readIndirectly();
    this.commands = commands;
    this.outline = outline;
    this.tokens = tokens;
    this.reaches = reaches;
    this.quotesLiterals = quotesLiterals;
    this.runsUserCode = routines.runsUserCode();
    this.overloadsBuiltIns = routines.overloadsBuiltIns();
    this.overloadsOwnSql = reaches && routines.overloadsOwnSql();
  }

  /** What each of its statements is. */
  public List<Command> commands() {
    return commands;
  }

  /** Its text with the views over protected tables expanded, and its tables resolved. */
  public Outline outline() {
    return outline;
  }

  /** The text to send if it reaches no protected table. */
  public List<Token> tokens() {
    return tokens;
  }

  /** Whether it reaches a protected table, which only queries may. */
  public boolean reaches() {
    return reaches;
  }

  /** Whether a label of ours holds one of its literals. */
  public boolean quotesLiterals() {
    return quotesLiterals;
  }

  /** Whether it calls a routine that a user wrote. */
  public boolean runsUserCode() {
    return runsUserCode;
  }

  /** Whether a user's code may stand behind one of its built-in names, such as {@code =}. */
  public boolean overloadsBuiltIns() {
    return overloadsBuiltIns;
  }

  /** Whether the same is true of the names in steps' SQL forms, which then must not be used. */
  public boolean overloadsOwnSql() {
    return overloadsOwnSql;
  }

  /**
   * The relations that it reads through views, policies and routines, and those views if they are
   * expanded.
   */
  public Set<Name> readIndirectly() {
    return readIndirectly;
  }
}
