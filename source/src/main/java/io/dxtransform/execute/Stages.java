package io.dxtransform.execute;

import io.dxtransform.database.Stage;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.StagePlan;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stages of one execution. Closing them gives their memory back. */
final class Stages implements AutoCloseable {
  /** A stage that would add more than this to the statement's text goes ahead of it. */
  private static final long LONGEST_INLINE = 1 << 18;

  private final Source source;
  private final List<StagePlan> plans;
  private final List<Stage> filled = new ArrayList<>();
  private final MemoryReservation memory;
  private boolean sentAhead;

  Stages(Source source, List<StagePlan> plans) {
    this.source = source;
    this.plans = plans;
    this.memory =
        new MemoryReservation(
            source.rules().maxMemory(),
            "The staged rows",
            "Narrow the query by columns that no step changes");
  }

  static List<Stage> empty(Source source, List<StagePlan> plans) throws SQLException {
    List<Stage> stages = new ArrayList<>();
    for (StagePlan plan : plans) {
      stages.add(source.database().stage(plan.columns));
    }
    return stages;
  }

  /** Runs each table's chain on the rows of its reader. */
  List<Stage> fill(List<ScanReader> readers, Request request) throws SQLException {
    long held = 0;
    for (StagePlan plan : plans) {
      Stage stage = source.database().stage(plan.columns);
      ScanReader reader = readers.get(filled.size());
      try (KeptRows rows = reader.open(request, memory)) {
        while (rows.next()) {
          addRow(plan, reader, rows, stage);
          memory.hold(held + stage.bytes());
        }
      }
      filled.add(stage);
      held += stage.bytes();
      memory.shrinkTo(held);
    }
    return filled;
  }

  private static void addRow(StagePlan plan, ScanReader reader, KeptRows rows, Stage stage)
      throws SQLException {
    int staged = plan.fields.size();
    for (int i = 0; i < staged; i++) {
      reader.put(rows, plan.fields.get(i), stage, i);
    }
    for (int i = 0; i < plan.key.size(); i++) {
      reader.putRaw(rows, plan.key.get(i), stage, staged + i);
    }
    for (int i = 0; i < plan.joined.size(); i++) {
      if (rows.written(plan.joined.get(i)) != null) {
        throw StagePlan.unstageable(
            plan.scan.table.table(), plan.joined.get(i), "a step changed it");
      }
    }
    stage.endRow();
  }

  /** The stages to bind, once those that the statement has no room for have been sent ahead. */
  List<Stage> fitInto(Sql sql, Request request) throws SQLException {
    if (filled.stream().allMatch(stage -> stage.statementBytes() == 0)) {
      return filled;
    }
    long room = source.database().longestStatement() - bytesWithoutStages(sql, request);
    long share = Math.min(LONGEST_INLINE, room / filled.size());
    for (Stage stage : filled) {
      if (stage.statementBytes() > share) {
        request.requireRunning();
        sentAhead = true;
        stage.sendAhead();
      }
      room -= stage.statementBytes();
    }
    if (room < 0) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "With its staged rows, the statement is too long for the source's max_allowed_packet."
              + " Raise that setting.");
    }
    return filled;
  }

  /** A driver may paste parameters into the text, as hex digits at worst. */
  private long bytesWithoutStages(Sql sql, Request request) throws SQLException {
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
  boolean wereSentAhead() {
    return sentAhead;
  }

  void release() throws SQLException {
    for (Stage stage : filled) {
      stage.release();
    }
  }

  /** Frees what the source holds for a statement that failed, perhaps with its connection. */
  void releaseAfter(Exception failure) {
    try {
      release();
    } catch (SQLException e) {
      failure.addSuppressed(e);
    }
  }

  @Override
  public void close() {
    memory.close();
  }
}
