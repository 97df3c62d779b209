package io.dxtransform.chain;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.step.SourceCells;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The part of a chain that one statement needs. Immutable, and shared between threads. */
public final class Program {
  final Chain chain;
  final ChainStep[] steps;
  final int[] touched;

  /** The rows of all runs so far, to pick those that are timed. A race only shifts the sample. */
  long rowsSeen;

  private final BitSet inputs;
  private final BitSet padded = new BitSet();
  private final boolean losesRows;

  Program(Chain chain, List<ChainStep> steps, BitSet inputs) {
    this.chain = chain;
    this.steps = steps.toArray(new ChainStep[0]);
    this.inputs = inputs;
    BitSet used = new BitSet();
    boolean loses = false;
    for (ChainStep step : steps) {
      loses |= step.mayLoseRow();
      used.or(step.effects.writes());
      if (step.mayFail()) {
        chain.loggedKey.forEach(inputs::set);
      }
    }
    used.or(inputs);
    touched = used.stream().toArray();
    losesRows = loses;
    inputs.stream()
        .forEach(field -> padded.set(field, chain.table.fields().get(field).type().isPadded()));
  }

  /** The source fields that a run may read: the steps' inputs, and the key for the dirty log. */
  public BitSet inputs() {
    return (BitSet) inputs.clone();
  }

  /** Whether any row can be filtered or dirty. */
  public boolean losesRows() {
    return losesRows;
  }

  /** Whether any row can be dirty, or fail the statement. */
  public boolean mayFail() {
    return Arrays.stream(steps).anyMatch(ChainStep::mayFail);
  }

  /** Whether it surely does the same to a row each time. */
  public boolean isDeterministic() {
    return Arrays.stream(steps).allMatch(step -> step.bound.isDeterministic());
  }

  /** The steps that run, named as in {@link Chain#steps}. */
  public List<String> steps() {
    return Chain.labels(Arrays.asList(steps));
  }

  /** All of the program in SQL, given each source field's expression. */
  public SqlForm sql(SqlWords words, IntFunction<String> column) throws NoSqlForm {
    SqlForm program = new SqlForm(chain, words, column);
    for (ChainStep step : steps) {
      try {
        program.add(step);
      } catch (NoSqlForm e) {
        throw new NoSqlForm(step.label() + ": " + e.getMessage());
      }
    }
    return program;
  }

  /**
   * A condition that is false only for rows which the program would filter, never for a dirty one,
   * so a source may apply it before the program runs. Null if there is none.
   */
  public @Nullable String unfiltered(SqlWords words, IntFunction<String> column) {
    SqlForm program = new SqlForm(chain, words, column);
    for (ChainStep step : steps) {
      try {
        program.add(step);
      } catch (NoSqlForm e) {
        if (step.mayFail()) {
          // The JVM must see each row that this step may find dirty, so no later filter counts.
          break;
        }
        program.skip(step);
      }
    }
    return program.unfiltered();
  }

  /** Starts a pass over rows. It is cheap, since every key lookup starts one. */
  public Run start(Execution execution, SourceCells cells) {
    return new Run(this, execution, padded.isEmpty() ? cells : field -> unpadded(cells, field));
  }

  /** Whether a source pads CHAR(n) depends on the database and session, so no step may see it. */
  private Column unpadded(SourceCells cells, int field) throws SQLException {
    Column value = cells.read(field);
    return padded.get(field)
        ? new StringColumn(StringUtils.stripEnd(value.asString(), " "))
        : value;
  }
}
