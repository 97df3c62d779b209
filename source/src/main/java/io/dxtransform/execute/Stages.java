package io.dxtransform.execute;

import io.dxtransform.database.Stage;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.plan.StagePlan;
import io.dxtransform.rules.Rules;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stages of one execution. Once they are filled, a caller runs {@link #sql} with each stage's
 * SELECT in its slot. It closes them when the parameters have been sent, which frees their memory
 * and their file, and releases them when the source has sent the last row or an error.
 */
public final class Stages implements AutoCloseable {
  /** A stage that would add more than this to the statement's text goes ahead of it. */
  private static final long LONGEST_INLINE = 1 << 18;

  private final Source source;
  private final List<StagePlan> plans;
  private final Sql sql;
  private final Request request;
  private final List<Stage> filled = new ArrayList<>();
  private final BlockStore store;
  private boolean sentAhead;

  Stages(Source source, List<StagePlan> plans, Sql sql, Request request) {
    this.source = source;
    this.plans = plans;
    this.sql = sql;
    this.request = request;
    Rules rules = source.rules();
    this.store = new BlockStore(rules.maxMemory(), rules.maxDisk(), request::requireRunning);
  }

  /** Stages without rows, with which a statement can be described. */
  public static List<Stage> empty(Source source, List<StagePlan> plans) throws SQLException {
    List<Stage> stages = new ArrayList<>();
    for (StagePlan plan : plans) {
      stages.add(source.database().stage(plan.columns, BlockStore.unused()));
    }
    return stages;
  }

  /** The statement's SQL, with a slot for each stage. */
  public Sql sql() {
    return sql;
  }

  /** The filled stages, by their slots. */
  public List<Stage> filled() {
    return filled;
  }

  Stages fill(List<StageFiller> fillers) throws SQLException {
    long held = 0;
    for (StageFiller filler : fillers) {
      Stage stage = filler.fill(request, store, held);
      filled.add(stage);
      held += stage.bytes();
      store.shrinkTo(held);
    }
    return this;
  }

  /** Sends ahead the stages that the statement has no room for. It fails if that is not enough. */
  void fitIntoStatement() throws SQLException {
    long longest = source.database().longestStatement();
    if (filled.isEmpty() || longest == Long.MAX_VALUE) {
      return;
    }
    long room = longest - (source.database().pastesParameters() ? bytesWithoutStages() : 0);
    long share = Math.min(LONGEST_INLINE, room / filled.size());
    for (Stage stage : filled) {
      sentAhead |= stage.sendAheadIfOver(share);
      room -= stage.statementBytes();
    }
    if (room < 0) {
      throw source.database().statementTooLong();
    }
  }

  /** A driver may paste parameters into the text, as hex digits at worst. */
  private long bytesWithoutStages() throws SQLException {
    long bytes = utf8Length(request.statements().show(sql, empty(source, plans)));
    for (Token token : sql.tokens()) {
      if (token.type() == Token.Type.PARAMETER) {
        Object value = request.parameters().value(token.slot());
        bytes += 3 + 2 * (value instanceof byte[] ? ((byte[]) value).length : utf8Length(value));
      }
    }
    return bytes;
  }

  private static long utf8Length(@Nullable Object value) {
    return String.valueOf(value).chars().mapToLong(c -> c < 128 ? 1 : 3).sum();
  }

  /** Whether the source holds anything that {@link #release} must free. */
  public boolean wereSentAhead() {
    return sentAhead;
  }

  /**
   * Frees what was sent ahead. It runs SQL on the connection, and may come after {@link #close}.
   */
  public void release() throws SQLException {
    for (Stage stage : filled) {
      stage.release();
    }
  }

  /** Frees what the source holds for a statement that failed, perhaps with its connection. */
  public void releaseAfter(Throwable failure) {
    try {
      release();
    } catch (SQLException e) {
      failure.addSuppressed(e);
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
