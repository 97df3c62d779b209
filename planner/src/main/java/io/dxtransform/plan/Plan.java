package io.dxtransform.plan;

import io.dxtransform.guard.Command;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How one text is answered, with what a session must know to run it. Immutable. */
public final class Plan {
  public final QueryPlan query;

  /** What each statement of the text is. */
  public final List<Command> commands;

  /** Whether it only reads, so that it can run again if its result has to be thrown away. */
  public final boolean reads;

  public final int parameters;

  /** Whether the answer is the plan itself. The source's would count hidden rows. */
  public final boolean explains;

  /** Whether it serves other literals too. It does not if a column label holds one. */
  public final boolean fitsOtherLiterals;

  /** Whether the source's warnings, and its errors about data, must be withheld. */
  public final boolean mayQuoteRawValues;

  public final PlainRead plainRead;

  /** The columns that it reads, by table. It is empty unless the rules keep an audit log. */
  public final Map<String, Set<String>> columnsRead;

  public Plan(
      QueryPlan query,
      List<Command> commands,
      int parameters,
      boolean explains,
      boolean fitsOtherLiterals,
      boolean mayQuoteRawValues,
      PlainRead plainRead,
      Map<String, Set<String>> columnsRead) {
    this.columnsRead = Collections.unmodifiableMap(columnsRead);
    this.query = query;
    this.commands = Collections.unmodifiableList(new ArrayList<>(commands));
    this.reads = !commands.isEmpty() && commands.stream().allMatch(Command.QUERY::equals);
    this.parameters = parameters;
    this.explains = explains;
    this.fitsOtherLiterals = fitsOtherLiterals;
    this.mayQuoteRawValues = mayQuoteRawValues;
    this.plainRead = plainRead;
  }
}
