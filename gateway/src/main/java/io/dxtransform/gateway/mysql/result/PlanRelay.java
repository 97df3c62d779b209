package io.dxtransform.gateway.mysql.result;

import io.dxtransform.database.Queries;
import io.dxtransform.database.Stage;
import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.Request;
import io.dxtransform.execute.Stages;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Commands;
import io.dxtransform.gateway.mysql.packet.EndPacket;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.SourcePackets;
import io.dxtransform.gateway.mysql.packet.StatusFlags;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.scan.SeenRows;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.session.PreparedPlan;
import io.dxtransform.session.SourceSession;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries out one statement's plan: sends its SQL to the source, and the results to the client. */
public final class PlanRelay implements SourceSession.Carrier {
  /** Up to this many rows are fetched with a LIMIT, and fetched again if too few are kept. */
  private static final int LARGEST_LIMIT = 50_000;

  /** Those rows wait in memory, up to this size. */
  private static final int MOST_HELD_BYTES = 4 << 20;

  private final RelayedSession relay;
  private final SourcePackets upstream;
  private final ClientSql typed;
  private final Request request;
  private final CharacterSet charset;
  private final @Nullable Binary binary;

  /** Whether the client has been sent anything, after which the statement cannot start again. */
  private boolean started;

  private @Nullable Reply reply;

  /** How a prepared statement is to run. */
  public record Binary(SourceStatement statement, BoundParameters values, boolean wantsCursor) {}

  /** The character set is the client's. Without {@code binary}, the text protocol is used. */
  public PlanRelay(
      RelayedSession relay,
      ClientSql typed,
      Request request,
      CharacterSet charset,
      @Nullable Binary binary) {
    this.relay = relay;
    this.upstream = relay.upstream();
    this.typed = typed;
    this.request = request;
    this.charset = charset;
    this.binary = binary;
  }

  static List<ColumnDefinition> explainColumns(CharacterSet charset) {
    return List.of(OwnResult.text("PLAN", charset));
  }

  /** What is left to send, once the plan has been carried out. */
  public Reply reply() {
    return Objects.requireNonNull(reply);
  }

  @Override
  public Outcome carryOut(PreparedPlan prepared) throws SQLException {
    if (started) {
      throw new CatalogCheck.Stale();
    }
    Plan plan = prepared.plan;
    try {
      if (plan.explains) {
        List<List<String>> lines = prepared.runner.explain(request).stream().map(List::of).toList();
        reply = OwnResult.write(relay, explainColumns(charset), lines, charset, binary != null);
      } else if (plan.query.passes()) {
        reply = new Run(plan, List.of()).all(plan.query.sql, 0, Paging.ALL);
      } else {
        reply = rewritten(plan, prepared.runner.fill(request));
      }
      return Outcome.relayed();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply rewritten(Plan plan, Stages stages) throws SQLException, IOException {
    StreamPlan stream = plan.query.stream;
    Reply last;
    try (stages) {
      Run run = new Run(plan, stages.filled());
      last =
          stream != null && stream.dropsRows()
              ? run.countingKeptRows(stream)
              : run.all(plan.query.sql, 0, Paging.ALL);
      if (plan.query.mayOverflow && last.end().warnings() > 0) {
        relay.source().database().requireNoOverflow(warnings());
      }
    } catch (SQLException e) {
      stages.releaseAfter(e);
      throw e;
    }
    // A cursor has all its rows by now.
    stages.release();
    if (last.cursor() == null) {
      request.execution().finish();
    }
    return hidesWarnings(plan) ? last.withWarnings(0) : last;
  }

  private static boolean hidesWarnings(Plan plan) {
    return plan.query.stream != null || plan.mayQuoteRawValues;
  }

  /** The source's last warnings, without their messages. */
  private @Nullable SQLWarning warnings() throws SQLException {
    return new Queries(relay.source().connection())
        .list("SHOW WARNINGS LIMIT 65535", row -> new SQLWarning("", "", row.getInt(2))).stream()
            .reduce(
                (later, earlier) -> {
                  earlier.setNextWarning(later);
                  return earlier;
                })
            .orElse(null);
  }

  /** One try at the plan. It reads the session's settings first, since the socket is then free. */
  private final class Run {
    private final Plan plan;
    private final List<Stage> stages;
    private final ResultShape shape;
    private final @Nullable SessionScan steps;
    private final @Nullable SeenRows seen;

    Run(Plan plan, List<Stage> stages) throws SQLException {
      this.plan = plan;
      this.stages = stages;
      shape = new ResultShape(plan.query, typed, relay, binary != null);
      StreamPlan stream = plan.query.stream;
      long memory = relay.source().rules().maxMemory();
      steps =
          stream == null ? null : SessionScan.of(stream.tables, relay.source().database(), memory);
      seen = stream == null ? null : new SeenRows(memory);
    }

    /** Relays every result of some SQL. The offset and the limit count the rows that steps keep. */
    Reply all(Sql sql, long offset, long limit) throws SQLException, IOException {
      send(sql, binary != null && binary.wantsCursor);
      long rows = 0;
      while (true) {
        Payload first = upstream.read();
        Reply last =
            first.isOk() ? Reply.ok(upstream.complete(first)) : result(first, offset, limit);
        rows += last.rows();
        if (!last.end().has(StatusFlags.MORE_RESULTS)) {
          return rows == last.rows() ? last : new Reply(last.end(), last.endsRows(), rows, null);
        }
        started = true;
        last.write(relay.client(), 0);
      }
    }

    private void send(Sql sql, boolean cursor) throws SQLException {
      FinalSql sent = new FinalSql(typed, sql, request.literals(), stages);
      request.working(upstream::cancel);
      if (binary == null) {
        upstream.send(upstream.command(Commands.QUERY).text(sent.text));
      } else {
        binary.statement.execute(sent, binary.values, cursor);
      }
    }

    private Reply result(Payload first, long offset, long limit) throws SQLException, IOException {
      List<ColumnDefinition> columns = relay.readColumns(first.encodedLength());
      EndPacket head = relay.readEnd();
      boolean cursor = head.has(StatusFlags.CURSOR_EXISTS);
      if (!cursor) {
        upstream.expectRows();
      }
      try {
        RowFilter filter = filter(columns, offset, limit);
        if (cursor) {
          writeHeader(filter);
          int id = Objects.requireNonNull(binary).statement.id();
          return new Reply(
              head,
              true,
              0,
              new OpenCursor(relay, id, plan, filter, request.execution(), request.audit()));
        }
        try (filter) {
          return rows(filter, head);
        }
      } catch (SQLException e) {
        upstream.discardRows();
        throw e;
      }
    }

    private Reply rows(RowFilter filter, EndPacket head) throws SQLException, IOException {
      // Most errors come in place of the first row. Until then a stale plan can be made anew.
      Payload row = upstream.read();
      writeHeader(filter);
      relay.client().writeEof(head.withWarnings(0));
      long sent = 0;
      while (!row.isEof()) {
        if (!filter.wantsMore()) {
          upstream.discardRows();
          return Reply.afterRows(relay.done(), sent);
        }
        sent += filter.relay(row) ? 1 : 0;
        row = upstream.read();
      }
      return Reply.afterRows(upstream.complete(row), sent);
    }

    private void writeHeader(RowFilter filter) throws IOException {
      started = true;
      relay.writeHeader(filter.columns());
    }

    private RowFilter filter(List<ColumnDefinition> columns, long offset, long limit)
        throws SQLException {
      RowFilter filter;
      if (steps != null) {
        filter = transformed(columns, offset, limit);
      } else if (typed.showsVariables()) {
        filter = new VariableRows(relay, columns, binary != null);
      } else {
        filter = new UnchangedRows(relay, shape.shown(columns));
      }
      return paced(filter);
    }

    private RowFilter paced(RowFilter filter) {
      return plan.query.passes() || !relay.source().rules().capsSpeed()
          ? filter
          : new PacedRows(filter, request.execution());
    }

    private TransformedRows transformed(List<ColumnDefinition> columns, long offset, long limit)
        throws SQLException {
      TransformedRows rows =
          new TransformedRows(
              relay,
              Objects.requireNonNull(plan.query.stream),
              Objects.requireNonNull(steps),
              shape,
              columns,
              request.execution(),
              Objects.requireNonNull(seen));
      rows.page(offset, limit);
      return rows;
    }

    /** Applies the client's LIMIT and OFFSET to the rows that the steps keep. */
    Reply countingKeptRows(StreamPlan stream) throws SQLException, IOException {
      long offset = stream.paging.offset(request.parameters()::value);
      long limit =
          stream.paging.hasLimit()
              ? stream.paging.limit(request.parameters()::value)
              : typed.rowLimit() >= 0
                  ? typed.rowLimit()
                  : relay.source().database().sessionRowLimit();
      if (offset <= LARGEST_LIMIT && limit <= LARGEST_LIMIT) {
        // Nobody knows how many rows it takes to keep enough, so ask for more until they do.
        long needed = offset + limit;
        for (long raw = needed + needed / 4 + 16; raw <= 8L * LARGEST_LIMIT; raw *= 8) {
          send(new Sql().add(stream.ordered).add(" LIMIT " + raw), false);
          List<ColumnDefinition> columns = relay.readColumns(upstream.read().encodedLength());
          relay.readEnd();
          List<Payload> held = holdRows();
          if (held == null) {
            break;
          }
          try (TransformedRows rows = transformed(columns, offset, limit)) {
            if (held.size() < raw || rows.wouldKeep(held, needed)) {
              return relayHeld(held, paced(rows));
            }
          }
        }
      }
      return all(stream.unlimited, offset, limit);
    }

    /** Reads a result's rows. Null if they are too large to hold. */
    private @Nullable List<Payload> holdRows() throws SQLException {
      List<Payload> held = new ArrayList<>();
      long bytes = 0;
      upstream.expectRows();
      Payload row = upstream.read();
      for (; !row.isEof(); row = upstream.read()) {
        bytes += row.length() + Long.SIZE;
        if (bytes > MOST_HELD_BYTES) {
          upstream.discardRows();
          return null;
        }
        held.add(row.copy());
      }
      upstream.complete(row);
      return held;
    }

    /** The client gets these at once, as it may from any server that it asks for a cursor. */
    private Reply relayHeld(List<Payload> held, RowFilter filter) throws SQLException, IOException {
      writeHeader(filter);
      relay.client().writeEof(relay.done());
      long sent = 0;
      for (int i = 0; i < held.size() && filter.wantsMore(); i++) {
        sent += filter.relay(held.get(i)) ? 1 : 0;
      }
      return Reply.afterRows(relay.done(), sent);
    }
  }
}
