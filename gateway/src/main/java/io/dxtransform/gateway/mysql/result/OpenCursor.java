package io.dxtransform.gateway.mysql.result;

import io.dxtransform.audit.AuditRecord;
import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.mysql.packet.Commands;
import io.dxtransform.gateway.mysql.packet.EndPacket;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.SourcePackets;
import io.dxtransform.gateway.mysql.packet.StatusFlags;
import io.dxtransform.plan.Plan;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A result that the source holds, of which the client fetches some rows at a time. */
public final class OpenCursor implements AutoCloseable {
  private final RelayedSession relay;
  private final int statement;
  private final Plan plan;
  private final RowFilter filter;
  private final Execution execution;
  private final @Nullable AuditRecord audit;

  /** The statement is the source's. */
  OpenCursor(
      RelayedSession relay,
      int statement,
      Plan plan,
      RowFilter filter,
      Execution execution,
      @Nullable AuditRecord audit) {
    this.relay = relay;
    this.statement = statement;
    this.plan = plan;
    this.filter = filter;
    this.execution = execution;
    this.audit = audit;
  }

  public Plan plan() {
    return plan;
  }

  public Execution execution() {
    return execution;
  }

  /** The record of the statement that opened it. */
  public @Nullable AuditRecord audit() {
    return audit;
  }

  /**
   * Sends as many rows as are wanted, unless there are fewer. A shorter batch would tell how many
   * rows the steps have dropped. The reply has no cursor after the last row.
   */
  public Reply fetch(long wanted) throws SQLException, IOException {
    SourcePackets upstream = relay.upstream();
    long sent = 0;
    EndPacket end = relay.done().with(StatusFlags.CURSOR_EXISTS);
    try {
      while (sent < wanted && filter.wantsMore() && !end.has(StatusFlags.LAST_ROW_SENT)) {
        upstream.send(
            upstream.command(Commands.STMT_FETCH).int4(statement).integer(wanted - sent, 4));
        upstream.expectRows();
        Payload row = upstream.read();
        for (; !row.isEof(); row = upstream.read()) {
          sent += filter.wantsMore() && filter.relay(row) ? 1 : 0;
        }
        end = upstream.complete(row).withWarnings(0);
      }
    } catch (SQLException e) {
      upstream.discardRows();
      throw plan.mayQuoteRawValues ? SqlState.withheld(e) : e;
    }
    if (sent == wanted) {
      return new Reply(end, true, sent, this);
    } else if (!end.has(StatusFlags.LAST_ROW_SENT)) {
      upstream.run(upstream.command(Commands.STMT_RESET).int4(statement));
    }
    filter.close();
    execution.finish();
    return Reply.afterRows(end.closingCursor(), sent);
  }

  /** The source closes its side when the statement is reset, closed or run again. */
  @Override
  public void close() {
    filter.close();
    if (audit != null) {
      audit.end(null);
    }
  }
}
