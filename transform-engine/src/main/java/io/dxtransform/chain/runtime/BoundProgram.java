package io.dxtransform.chain.runtime;

import io.dxtransform.chain.Cells;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.Program;
import io.dxtransform.chain.Run;
import io.dxtransform.chain.SqlForm;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The links that one statement runs. */
final class BoundProgram implements Program {
  final BoundChain chain;
  final Link[] links;
  final int[] touched;

  /**
   * Rows seen by all runs, by which they take turns to be timed. Threads race on it, which only
   * shifts the sample.
   */
  long rowsSeen;

  private final BitSet inputs;
  private final BitSet padded = new BitSet();
  private final boolean losesRows;

  BoundProgram(BoundChain chain, List<Link> links, BitSet inputs) {
    this.chain = chain;
    this.links = links.toArray(new Link[0]);
    this.inputs = inputs;
    BitSet used = new BitSet();
    boolean loses = false;
    for (Link link : links) {
      loses |= link.decidesFate();
      used.or(link.effects.writes());
      if (link.mayFail()) {
        chain.loggedKey.forEach(inputs::set);
      }
    }
    used.or(inputs);
    touched = used.stream().toArray();
    losesRows = loses;
    inputs.stream()
        .forEach(field -> padded.set(field, chain.table.fields().get(field).type().isPadded()));
  }

  @Override
  public BitSet inputs() {
    return (BitSet) inputs.clone();
  }

  @Override
  public boolean losesRows() {
    return losesRows;
  }

  @Override
  public List<String> steps() {
    return BoundChain.labels(Arrays.asList(links));
  }

  @Override
  public SqlForm sql(SqlWords words, IntFunction<String> column) throws NoSqlForm {
    SqlProgram program = new SqlProgram(chain, words, column);
    for (Link link : links) {
      try {
        program.add(link);
      } catch (NoSqlForm e) {
        throw new NoSqlForm(link.label() + ": " + e.getMessage());
      }
    }
    return program;
  }

  @Override
  public @Nullable String unfiltered(SqlWords words, IntFunction<String> column) {
    SqlProgram program = new SqlProgram(chain, words, column);
    for (Link link : links) {
      try {
        program.add(link);
      } catch (NoSqlForm e) {
        if (link.mayFail()) {
          // Any row may be dirty from here on, so no later filter may spare the JVM the sight of
          // it.
          break;
        }
        program.skip(link);
      }
    }
    return program.unfiltered();
  }

  @Override
  public Run start(Execution execution, Cells cells) {
    Cells seen = padded.isEmpty() ? cells : new UnpaddedCells(cells, padded);
    return new ProgramRun(this, (StatementAccount) execution, seen);
  }
}
