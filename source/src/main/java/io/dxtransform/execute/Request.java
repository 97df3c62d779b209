package io.dxtransform.execute;

import io.dxtransform.audit.AuditRecord;
import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlAction;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import io.dxtransform.plan.reduction.BoundValues;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a client's statement asks for, and what its current execution holds. */
public final class Request implements SqlCloseable, BoundValues {

  /** Any number of this many digits is a long. */
  private static final int LONGEST_KEY = 18;

  private final boolean prepared;
  private final boolean scrollable;
  private final @Nullable SourceStatementCache statements;
  private Parameters parameters = new Parameters();
  private List<String> literals = Collections.emptyList();
  private @Nullable Object keys;
  private @Nullable CatalogCheck check;
  private boolean bindsKey;
  private long maxRows;
  private int fetchSize;
  private boolean readsProtected;
  private @Nullable AuditRecord audit;
  private boolean mayHaveMoreResults;
  private volatile @Nullable Execution execution;
  private volatile @Nullable SqlAction interrupter;

  /** The connection is null where there are several sources. */
  public Request(@Nullable Connection real, boolean prepared, boolean scrollable) {
    this.prepared = prepared;
    this.scrollable = scrollable;
    this.statements = real == null ? null : new SourceStatementCache(real, this);
  }

  public boolean prepared() {
    return prepared;
  }

  public boolean scrollable() {
    return scrollable;
  }

  public SourceStatementCache statements() {
    return Objects.requireNonNull(statements);
  }

  public Parameters parameters() {
    return parameters;
  }

  public void setParameters(Parameters parameters) {
    this.parameters = parameters;
  }

  /** The literals that fill a shared plan's slots. */
  public List<String> literals() {
    return literals;
  }

  @Override
  public String literal(int slot) {
    return literals.get(slot - 1);
  }

  @Override
  public @Nullable Object parameter(int number) throws SQLException {
    return parameters.sentValue(number);
  }

  public void setLiterals(List<String> literals) {
    this.literals = literals;
  }

  /** Null, or what JDBC takes to ask for generated keys. */
  @Nullable Object keys() {
    return keys;
  }

  /** pgjdbc can paste the names of keys into the statement. */
  public void setKeys(@Nullable Object keys) throws SQLException {
    if (keys instanceof String[]
        && !Arrays.stream((String[]) keys).allMatch(name -> name.matches("[\\p{L}\\d_]+"))) {
      throw SqlState.refusal(
          "the names of the generated keys",
          "one is not a plain name",
          "Ask for RETURN_GENERATED_KEYS");
    }
    this.keys = Objects.equals(keys, Statement.NO_GENERATED_KEYS) ? null : keys;
  }

  /** The check that follows each query of the current execution, or null. */
  @Nullable CatalogCheck check() {
    return check;
  }

  /** Whether the one literal of a key lookup travels as a parameter. */
  boolean bindsKey() {
    return bindsKey;
  }

  /**
   * Has a check follow each query. Planning its probe anew for each literal key would add a fifth
   * to a lookup, so such a key can be bound instead.
   */
  public void setCheck(@Nullable CatalogCheck check, boolean mayBindKey) {
    this.check = check;
    bindsKey = mayBindKey && !prepared && literals.get(0).length() <= LONGEST_KEY;
  }

  public long maxRows() {
    return maxRows;
  }

  public void setMaxRows(long maxRows) {
    this.maxRows = maxRows;
  }

  public int fetchSize() {
    return fetchSize;
  }

  public void setFetchSize(int fetchSize) {
    this.fetchSize = fetchSize;
  }

  public void begin(Execution started) {
    execution = started;
    readsProtected = false;
  }

  /** The current execution, for a plan that reads a protected table. */
  public Execution execution() {
    readsProtected = true;
    return Objects.requireNonNull(execution);
  }

  /**
   * The current execution's record, which must be started before it runs; null without an audit
   * log.
   */
  public @Nullable AuditRecord audit() {
    return audit;
  }

  public void setAudit(@Nullable AuditRecord audit) {
    this.audit = audit;
    mayHaveMoreResults = false;
  }

  /** Whether an audited execution may go on after its first result. */
  public boolean mayHaveMoreResults() {
    return mayHaveMoreResults;
  }

  public void setMayHaveMoreResults(boolean more) {
    mayHaveMoreResults = more;
  }

  public boolean readsProtected() {
    return readsProtected;
  }

  public @Nullable SQLWarning warning() {
    Execution current = execution;
    return current == null ? null : current.warning();
  }

  /** Names what a source is now working on, and fails if the execution was stopped before that. */
  public void working(SqlAction current) throws SQLException {
    interrupter = current;
    requireRunning();
  }

  public void requireRunning() throws SQLException {
    Execution current = execution;
    if (current != null) {
      current.checkRunning();
    }
  }

  /** Any thread may call this. */
  public void stop(SQLException reason) throws SQLException {
    Execution current = execution;
    SqlAction source = interrupter;
    if (current != null) {
      current.stop(reason);
    }
    if (source != null) {
      source.run();
    }
  }

  @Override
  public void close() throws SQLException {
    interrupter = null;
    if (statements != null) {
      statements.close();
    }
  }
}
