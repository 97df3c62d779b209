package io.dxtransform.calcite.run;

import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import io.dxtransform.memory.SpillFile;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The state of one run of a plan. Only {@link #cancel} may be called from another thread. */
public final class QueryContext implements AutoCloseable {
  /** A statement that is open on a source. */
  public interface OpenStatement extends SqlCloseable {
    void cancel();
  }

  private final List<@Nullable Object> parameters;
  private final Execution execution;
  private final QueryMemory memory;
  private final Instant started = Instant.now().truncatedTo(ChronoUnit.MICROS);
  private final IdentityHashMap<Object, Object> kept = new IdentityHashMap<>();
  private final Map<Integer, @Nullable Object[]> outerRows = new HashMap<>();
  private final Set<OpenStatement> statements = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  public QueryContext(
      List<@Nullable Object> parameters, Execution execution, long maxMemory, long maxDisk) {
    this.parameters = parameters;
    this.execution = execution;
    this.memory = new QueryMemory(maxMemory, maxDisk);
  }

  public @Nullable Object parameter(int index) {
    return parameters.get(index);
  }

  public Execution execution() {
    return execution;
  }

  public Instant started() {
    return started;
  }

  QueryMemory.Share share() {
    return memory.share();
  }

  SpillFile spillFile() {
    return memory.file();
  }

  /** The value that the run keeps under a key, loaded at the first call. */
  @SuppressWarnings("unchecked") // A key belongs to one loader.
  public <T> T once(Object key, SqlSupplier<T> loader) throws SQLException {
    Object value = kept.get(key);
    if (value == null) {
      value = loader.run();
      kept.put(key, value);
    }
    return (T) value;
  }

  /** Sets the row that correlated subqueries know by this number. */
  public void bind(int variable, @Nullable Object[] row) {
    outerRows.put(variable, row);
  }

  public @Nullable Object[] outerRow(int variable) {
    return Objects.requireNonNull(outerRows.get(variable));
  }

  public void opened(OpenStatement statement) {
    statements.add(statement);
  }

  public void closed(OpenStatement statement) {
    statements.remove(statement);
  }

  public void checkRunning() throws SQLException {
    execution.checkRunning();
    if (cancelled) {
      throw SqlState.CANCELLED.error("The statement was cancelled.");
    }
  }

  public void cancel() {
    cancelled = true;
    statements.forEach(OpenStatement::cancel);
  }

  @Override
  public void close() throws SQLException {
    kept.clear();
    memory.releaseAll();
    SqlCloseable.closeAll(statements);
  }
}
