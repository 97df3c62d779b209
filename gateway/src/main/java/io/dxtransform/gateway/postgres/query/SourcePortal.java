package io.dxtransform.gateway.postgres.query;

import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.RowSink;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.guard.Command;
import io.dxtransform.plan.PlainRead;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.scan.SeenRows;
import io.dxtransform.session.PreparedPlan;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution of a query: a portal at the source, which opens when it is first needed. */
public final class SourcePortal implements AutoCloseable {
  /** The most rows that are fetched on trial, to see whether the steps keep enough for a LIMIT. */
  private static final int MOST_ON_TRIAL = 8192;

  /** Hears of the plan before any of it runs. */
  public interface PlanListener {
    void planned(PreparedPlan plan) throws SQLException;
  }

  private final Query query;
  private final Relay relay;
  private final SourceLink link;
  private final Values values;
  private final FormatCodes formats;
  private final PlanListener listener;
  private String name = "";

  /** Only a cursor can outlive its transaction. */
  private boolean declared;

  private @Nullable PortalRows rows;

  private boolean allowsSettings;

  public SourcePortal(Query query, Values values, FormatCodes formats, PlanListener listener) {
    this.query = query;
    this.relay = query.relay;
    this.link = relay.link();
    this.values = values;
    this.formats = formats;
    this.listener = listener;
  }

  /** Lets it make a setting. The caller must then tell the session of each execution. */
  public SourcePortal allowingSettings() {
    allowsSettings = true;
    return this;
  }

  /** Opens the portal without reading a row, if it is not open yet. */
  public PortalRows open() throws SQLException, IOException {
    return rows != null ? rows : open(new Opening("", true, 0, false));
  }

  /**
   * Opens it as a cursor.
   *
   * @param options the words between its name and FOR
   * @param scrolls whether it may go backward, which needs the source to make the rows
   */
  public void declare(String options, boolean scrolls) throws SQLException, IOException {
    declared = true;
    open(new Opening(options, !scrolls, 0, false));
  }

  /**
   * Gives the next rows, and opens the portal on the way if need be.
   *
   * @param sync whether the client's Sync comes next
   */
  public PortalRows execute(long wanted, RowSink sink, boolean sync)
      throws SQLException, IOException {
    // If we fail the statement after the Sync has gone, the pipeline's earlier work has committed.
    boolean syncs = sync && (!link.isUnsynced() || link.status() != 'I');
    PortalRows opened = rows != null ? rows : open(new Opening("", true, wanted, syncs));
    sink.start(opened.plan.columns, formats);
    try {
      opened.execute(wanted, formats, sink, syncs);
    } catch (SQLException e) {
      if (opened.plan.configures()) {
        // The source may have committed it all the same, as when a cancel comes too late.
        relay.session().sourceSession().ran(List.of(Command.SETTING));
      }
      throw e;
    }
    return opened;
  }

  /**
   * How a portal is opened.
   *
   * @param cursor the options of a DECLARE, or else empty
   * @param wanted the rows to ask for in the same round trip
   */
  private record Opening(String cursor, boolean streams, long wanted, boolean sync) {}

  private PortalRows open(Opening how) throws SQLException, IOException {
    return new PlanAttempts(query)
        .run(
            attempt -> {
              DescribedPlan plan = plan(attempt, how);
              if ((declared || !allowsSettings) && plan.configures()) {
                // The guard would go on reading text under the old setting.
                throw SqlState.refusal(
                    "set_config",
                    "it stands in a cursor, a COPY or an argument",
                    "Use SET, or call it in a query of its own");
              }
              query.promise(plan);
              listener.planned(plan.prepared);
              Execution execution = relay.session().sourceSession().accounting().begin();
              relay.run(execution);
              attempt.request.begin(execution);
              QueryPlan parts = plan.prepared.plan.query;
              if (values.size() > 0
                  && (!parts.stages.isEmpty()
                      || !parts.dirtyRowScans.isEmpty()
                      || (parts.stream != null && parts.stream.paging.hasParameters()))) {
                attempt.request.setParameters(
                    JdbcParameters.of(values, plan.parameterTypes, relay.jdbc().connection()));
              }
              return send(attempt, plan, how, execution);
            });
  }

  private DescribedPlan plan(PlanAttempts attempt, Opening how) throws SQLException, IOException {
    for (boolean streams = how.streams; ; streams = false) {
      PreparedPlan prepared = attempt.plan(values, streams);
      if (!prepared.plan.reads) {
        prepared.check.require(attempt.start);
      } else if (attempt.inTransaction) {
        prepared.check.requireIfDoubtful(attempt.start, prepared.plan.plainRead != PlainRead.NO);
      }
      DescribedPlan plan = attempt.describe();
      formats.requireFor(plan.columns == null ? 0 : plan.columns.size(), "columns");
      // Each FETCH from a cursor names its own formats.
      if (plan.cells == null
          || plan.cells.canWrite(how.cursor.isEmpty() ? formats : FormatCodes.BINARY)) {
        return plan;
      } else if (!streams) {
        throw new IllegalStateException(
            "The plan runs steps on its rows, though that was declined.");
      }
    }
  }

  /**
   * Nobody knows how many rows it takes to keep enough for a LIMIT, and the source plans better
   * with one. So it is asked for more and more rows on trial, and at last for all.
   */
  private PortalRows send(
      PlanAttempts attempt, DescribedPlan plan, Opening how, Execution execution)
      throws SQLException, IOException {
    PlanSender sender = new PlanSender(query, attempt, plan);
    SeenRows seen = new SeenRows(relay.source().rules().maxMemory());
    for (long growth = 1; ; growth *= 8) {
      close();
      name = relay.newPortalName();
      PortalRows next = new PortalRows(relay, name, attempt, plan, execution, seen);
      rows = next;
      try {
        long needed = next.neededFor(how.wanted);
        long trial = needed > MOST_ON_TRIAL ? Paging.ALL : growth * (needed + needed / 4 + 16);
        if (send(sender, next, how, trial > MOST_ON_TRIAL ? Paging.ALL : trial)) {
          return next;
        }
      } catch (SQLException | RuntimeException e) {
        close();
        throw e;
      }
    }
  }

  /** False if the rows on trial were too few. */
  private boolean send(PlanSender sender, PortalRows next, Opening how, long trial)
      throws SQLException, IOException {
    boolean declares = !how.cursor.isEmpty();
    String portal = declares ? relay.newPortalName() : name;
    FormatCodes fetched = next.plan.cells == null ? formats : next.plan.cells.fetchedIn(formats);
    sender.bind(
        portal, declares ? "DECLARE " + name + how.cursor + " FOR " : "", trial, values, fetched);
    if (how.wanted == 0) {
      link.send(false);
    } else {
      next.ask(how.wanted, trial != Paging.ALL, how.sync);
    }
    List<ServerError> notices = sender.verify();
    if (trial != Paging.ALL && !next.holdsEnough(trial)) {
      return false;
    }
    for (ServerError notice : notices) {
      next.report(notice);
    }
    if (how.wanted == 0) {
      link.finish();
    }
    if (declares) {
      link.out().begin('E').string(portal).int32(0).end();
      link.closeLater(true, portal);
      link.send(false);
      link.finish();
    }
    return true;
  }

  /** Ends the steps, and closes the source's portal with the next batch. */
  @Override
  public void close() throws IOException {
    if (rows != null) {
      rows.close();
      rows = null;
      if (link.inTransaction() || declared) {
        link.closeLater(true, name);
      }
    }
  }
}
