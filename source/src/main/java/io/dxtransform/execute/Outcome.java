package io.dxtransform.execute;

import io.dxtransform.result.Header;
import io.dxtransform.result.JdbcValueGuard;
import io.dxtransform.result.RealRows;
import io.dxtransform.result.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The results of one execution, of which there may be several. */
public final class Outcome {
  /** Work on the connection that must wait until the source has sent a statement's rows. */
  public interface Completion {
    /** The warnings are the statement's, and null too if the client gave up on its rows. */
    void run(@Nullable SQLWarning warnings) throws SQLException;
  }

  private final @Nullable Statement real;
  private @Nullable Rows rows;
  private long count = -1;
  private @Nullable Iterator<ResultSet> taken;
  private UnaryOperator<Rows> guard = UnaryOperator.identity();
  private boolean completed;
  private @Nullable SQLWarning warningsAtCompletion;
  private BooleanSupplier warns = () -> true;

  private Outcome(@Nullable Statement real, @Nullable Rows rows) {
    this.real = real;
    this.rows = rows;
  }

  /** That of a statement whose results a gateway has sent on. */
  public static Outcome relayed() {
    return new Outcome(null, null);
  }

  public static Outcome of(Rows rows) {
    return new Outcome(null, rows);
  }

  /** The results of a real statement that has run, and that hold no raw value. */
  static Outcome of(Statement real, boolean hasRows) throws SQLException {
    Outcome outcome = new Outcome(real, null);
    outcome.take(real, hasRows);
    return outcome;
  }

  /** The same where the results have already been taken from the statement. */
  static Outcome of(Statement real, List<ResultSet> results) throws SQLException {
    Outcome outcome = new Outcome(real, null);
    outcome.taken = results.iterator();
    outcome.advance();
    return outcome;
  }

  private void take(Statement statement, boolean hasRows) throws SQLException {
    rows = hasRows ? new RealRows(statement.getResultSet()) : null;
    count = hasRows ? -1 : statement.getUpdateCount();
  }

  /** Gives the current real result headers for its first columns. */
  public void describe(List<@Nullable Header> headers) {
    ResultSet result = rows == null ? null : rows.real();
    rows = result == null ? rows : new RealRows(result, headers);
  }

  /** Runs work now or, if the real driver streams the rows, when they end or are closed. */
  public void whenSent(Completion work) throws SQLException {
    Statement statement = Objects.requireNonNull(real);
    if (rows instanceof RealRows
        && statement.getFetchSize() != 0
        && statement.getResultSetType() == ResultSet.TYPE_FORWARD_ONLY) {
      ((RealRows) rows).atEnd(exhausted -> complete(work, exhausted));
    } else {
      complete(work, true);
    }
  }

  private void complete(Completion work, boolean exhausted) throws SQLException {
    // MySQL's drivers know only the warnings of the connection's last statement.
    warningsAtCompletion = warnings();
    completed = true;
    work.run(exhausted ? warningsAtCompletion : null);
  }

  /** Has each result go through a wrapper from now on. */
  public void guard(UnaryOperator<Rows> wrapper) {
    guard = wrapper;
  }

  public @Nullable Rows rows() {
    return rows == null ? null : guard.apply(rows);
  }

  /** The update count, or -1. */
  public long count() {
    return count;
  }

  public void advance() throws SQLException {
    rows = null;
    count = -1;
    if (taken != null) {
      rows = taken.hasNext() ? new RealRows(taken.next()) : null;
    } else if (real != null) {
      take(real, real.getMoreResults());
    }
  }

  /** Some real drivers fetch warnings only when asked, and then get the session's latest. */
  public void warnOnlyWhile(BooleanSupplier condition) {
    warns = condition;
  }

  public @Nullable SQLWarning warnings() throws SQLException {
    if (completed) {
      return warningsAtCompletion;
    }
    return real == null || real.isClosed() || !warns.getAsBoolean() ? null : real.getWarnings();
  }

  public @Nullable ResultSet generatedKeys() throws SQLException {
    return real == null ? null : JdbcValueGuard.result(real.getGeneratedKeys());
  }
}
