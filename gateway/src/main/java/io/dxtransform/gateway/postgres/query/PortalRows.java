package io.dxtransform.gateway.postgres.query;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.wire.DataRow;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.RowSink;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.guard.Command;
import io.dxtransform.scan.SeenRows;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an open portal. Where steps drop some, the client's counts are of kept rows, so the
 * source is asked again until there are enough.
 */
public final class PortalRows {
  /** The most rows to fetch at once, of which a LIMIT may need only a few. */
  private static final int LARGEST_GUESS = 8192;

  private static final int MOST_TRIAL_BYTES = 1 << 22;
  private static final long NOTHING = -1;

  public final DescribedPlan plan;

  private final Relay relay;
  private final SourceLink link;
  private final String name;
  private final PlanAttempts attempt;
  private final Execution execution;
  private final @Nullable RowRewriter rewriter;
  private final boolean dropsRows;
  private final boolean paced;
  private final long offset;
  private final long limit;
  private final DataRow row = new DataRow();

  /** The rows that a request on its way has asked for. */
  private long asked = NOTHING;

  private @Nullable List<byte[]> tried;
  private long fetched;
  private long given;
  private long latest;
  private boolean ended;
  private @Nullable SQLException failure;
  private @Nullable String tag;

  /** Adds to the next batch a request for some rows. */
  private interface RowRequest {
    void write(long rows) throws IOException;
  }

  PortalRows(
      Relay relay,
      String name,
      PlanAttempts attempt,
      DescribedPlan plan,
      Execution execution,
      SeenRows seen)
      throws SQLException {
    this.relay = relay;
    this.link = relay.link();
    this.name = name;
    this.attempt = attempt;
    this.plan = plan;
    this.execution = execution;
    StreamedCells cells = plan.cells;
    Paging paging = cells != null && cells.plan.dropsRows() ? cells.plan.paging : null;
    dropsRows = paging != null;
    offset = paging == null ? 0 : paging.offset(attempt.request.parameters()::value);
    limit = paging == null ? Paging.ALL : paging.limit(attempt.request.parameters()::value);
    paced = relay.source().rules().capsSpeed() && !plan.prepared.plan.query.passes();
    rewriter = cells == null ? null : new RowRewriter(cells, execution, seen);
    if (rewriter != null) {
      rewriter.steps.page(offset, limit);
    }
  }

  /** What the statement is. */
  public List<Command> commands() {
    return plan.prepared.plan.commands;
  }

  /** Whether the source computes on raw values for it, so that an error could quote one. */
  public boolean mayQuoteRawValues() {
    return plan.prepared.plan.mayQuoteRawValues;
  }

  /** The rows that the latest request gave the client. */
  public long count() {
    return latest;
  }

  /** The text of its CommandComplete; null if the portal is suspended. */
  public @Nullable String tag() {
    return tag;
  }

  /**
   * The kept rows that it takes to answer a first request, if our own LIMIT ends that. Else ALL.
   */
  long neededFor(long wanted) {
    return wanted >= limit && wanted > 0 ? LongMath.saturatedAdd(offset, limit) : Paging.ALL;
  }

  /** Sends the first Execute, in the batch that opens the portal. */
  void ask(long wanted, boolean onTrial, boolean sync) throws IOException {
    ask(onTrial ? Paging.ALL : batchFor(wanted), this::writeExecute, sync);
  }

  private void ask(long rows, RowRequest request, boolean sync) throws IOException {
    asked = rows;
    request.write(rows);
    link.send(sync && (!dropsRows || rows == Paging.ALL));
  }

  private void writeExecute(long rows) throws IOException {
    link.out()
        .begin('E')
        .string(name)
        .int32(rows == Paging.ALL ? 0 : Ints.saturatedCast(rows))
        .end();
  }

  /** How many rows to fetch. Only when our own LIMIT is the end can some be left over. */
  private long batchFor(long wanted) {
    if (!dropsRows || (wanted == Paging.ALL && limit == Paging.ALL)) {
      return wanted;
    }
    long sure =
        LongMath.saturatedAdd(Math.min(wanted, limit - given), Math.max(0, offset - fetched));
    long guess = wanted >= limit - given ? Math.min(LARGEST_GUESS, fetched + 16) : 1;
    return Math.min(Integer.MAX_VALUE, Math.max(sure, guess));
  }

  /** Reads the rows on trial, and tells whether they are all there are, or enough are kept. */
  boolean holdsEnough(long trial) throws SQLException, IOException {
    List<byte[]> bodies = new ArrayList<>();
    long bytes = 0;
    for (int type = link.next(); type != SourceLink.END; type = link.next()) {
      if (type == 'E') {
        throw link.readError();
      } else if (type == 'D') {
        bytes += link.in().left();
        if (bytes <= MOST_TRIAL_BYTES) {
          bodies.add(link.in().load(MOST_TRIAL_BYTES).bytes(link.in().left()));
        }
      }
    }
    tried = bodies;
    long lacking = bodies.size() < trial && bytes <= MOST_TRIAL_BYTES ? 0 : offset + limit;
    for (Iterator<byte[]> each = bodies.iterator(); lacking > 0 && each.hasNext(); ) {
      lacking -= Objects.requireNonNull(rewriter).wouldKeep(each.next()) ? 1 : 0;
    }
    return lacking == 0;
  }

  /** Answers an Execute. */
  void execute(long wanted, FormatCodes formats, RowSink sink, boolean sync)
      throws SQLException, IOException {
    read(wanted, this::writeExecute, formats, sink, sync);
    if (dropsRows) {
      tag = latest == wanted ? null : "SELECT " + latest;
    }
    if (tag != null) {
      finish();
    }
  }

  /**
   * Answers a FETCH, or a MOVE if there is no sink.
   *
   * @param forward the most rows, if it simply goes forward; otherwise 0
   */
  public void fetch(String direction, long forward, FormatCodes formats, @Nullable RowSink sink)
      throws SQLException, IOException {
    if (dropsRows && forward == 0) {
      throw new ServerError("55000", "cursor can only scan forward")
          .with('H', "Declare it with SCROLL option to enable backward scan.");
    } else if (plan.cells != null && !plan.cells.canWrite(formats)) {
      throw SqlState.refusal("to fetch in binary", "the portal was bound for text", "Use DECLARE");
    }
    FormatCodes fetchedIn = plan.cells == null ? formats : plan.cells.fetchedIn(formats);
    String verb = sink == null && !dropsRows ? "MOVE" : "FETCH";
    RowRequest request =
        rows -> {
          String how = forward == 0 ? direction : rows == Paging.ALL ? " ALL" : " " + rows;
          link.execute(
              relay.statements().parse(null, verb + how + " FROM " + name, List.of()), fetchedIn);
        };
    read(forward, request, formats, sink == null ? (bytes, from, length) -> {} : sink, false);
    if (!dropsRows) {
      latest = Long.parseLong(StringUtils.substringAfter(tag, " "));
    } else if (ended) {
      finish();
    }
  }

  private void read(
      long wanted, RowRequest request, FormatCodes formats, RowSink sink, boolean sync)
      throws SQLException, IOException {
    if (failure != null) {
      // Rows may have been dropped with the error. The state 34000 says that the portal has gone.
      throw "34000".equals(failure.getSQLState())
          ? failure
          : new ServerError("55000", "the portal cannot be run, since it has failed");
    }
    relay.run(execution);
    if (rewriter != null) {
      if (!relay.printsIsoDates()) {
        throw SqlState.refusal(
            "to run steps", "DateStyle has changed since the cursor was opened", "Open it again");
      }
      rewriter.writeIn(formats);
    }
    latest = 0;
    tag = null;
    try {
      if (tried != null) {
        for (byte[] body : tried) {
          take(body, 0, body.length, sink);
        }
        tried = null;
        ended = true;
      }
      while (!ended) {
        if (asked == NOTHING) {
          ask(batchFor(wanted == Paging.ALL ? wanted : wanted - latest), request, sync);
        }
        long before = fetched;
        readBatch(sink);
        ended = dropsRows && (fetched - before < asked || given == limit);
        asked = NOTHING;
        if (!dropsRows || latest == wanted) {
          break;
        }
      }
    } catch (SQLException e) {
      SQLException shown = attempt.forClient(e);
      failure = shown;
      throw shown;
    }
  }

  private void readBatch(RowSink sink) throws SQLException, IOException {
    MessageReader in = link.in();
    MessageWriter direct = rewriter == null && !paced ? sink.direct() : null;
    for (int type = link.next(); type != SourceLink.END; type = link.next()) {
      if (type == 'D' && direct != null) {
        in.relay(direct);
        latest++;
      } else if (type == 'D') {
        if (in.left() > SourceLink.LONGEST_HELD) {
          throw SqlState.LIMIT_EXCEEDED.error(
              "A row is larger than a sixteenth of the gateway's heap.");
        }
        take(in.load(SourceLink.LONGEST_HELD).buffer(), in.position(), in.left(), sink);
      } else if (type == 'C') {
        tag = in.load(SourceLink.LONGEST_HELD).string();
      } else if (type == 'N') {
        report(ServerError.read(in.load(SourceLink.LONGEST_HELD)));
      } else if (type == 'E') {
        throw link.readError();
      }
    }
  }

  private void take(byte[] buffer, int from, int length, RowSink sink)
      throws SQLException, IOException {
    fetched++;
    if (rewriter == null) {
      sink.beginRow(row.wrap(buffer, from).size());
      for (int i = 0; i < row.size(); i++) {
        row.pass(i, sink);
      }
      sink.endRow();
    } else if (!rewriter.take(buffer, from, sink)) {
      return;
    }
    latest++;
    given++;
    if (paced) {
      execution.pace(length);
    }
  }

  /**
   * A notice of SQL that reads raw rows could tell of them. A commit runs that of cursors WITH
   * HOLD.
   */
  void report(ServerError notice) throws IOException {
    boolean ends = commands().contains(Command.END) || commands().contains(Command.UNDO);
    boolean ofTransaction = String.valueOf(notice.getSQLState()).startsWith("25");
    if (rewriter == null && !mayQuoteRawValues() && (!ends || ofTransaction)) {
      relay.report(attempt.located(notice), true);
    }
  }

  /** Applies the error limit's percentage, and warns of dirty rows if the rules ask for it. */
  private void finish() throws SQLException, IOException {
    close();
    execution.finish();
    SQLWarning warning = execution.warning();
    if (warning != null) {
      relay.report(ServerError.of(warning).withSeverity("WARNING"), true);
    }
  }

  void close() {
    if (rewriter != null) {
      rewriter.close();
    }
  }
}
