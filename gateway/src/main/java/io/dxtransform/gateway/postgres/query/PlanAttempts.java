package io.dxtransform.gateway.postgres.query;

import io.dxtransform.error.SqlState;
import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.Request;
import io.dxtransform.execute.Stages;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.guard.Command;
import io.dxtransform.session.PreparedPlan;
import io.dxtransform.session.SourceSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a query's plan, and again on a new plan if DDL has outdated that one. An error of an
 * outdated plan never reaches the client, since it may quote a row of whatever a name now means.
 */
final class PlanAttempts {
  /** What is done with a plan until the catalog has confirmed it. */
  interface Work<T> {
    T run(PlanAttempts attempt) throws SQLException, IOException;
  }

  final long start = System.nanoTime();

  /** Whether the client's transaction holds anything but this statement. */
  final boolean inTransaction;

  Request request;

  /** The text that was last sent, to which the position in an error refers. */
  @Nullable SourceSql sent;

  private final Query query;
  private final Relay relay;
  private @Nullable PreparedPlan prepared;

  PlanAttempts(Query query) {
    this.query = query;
    this.relay = query.relay;
    this.inTransaction = relay.link().inTransaction();
    this.request = query.newRequest();
  }

  PreparedPlan plan(Values values, boolean streams) throws SQLException {
    prepared = null;
    prepared = query.plan(values, streams && relay.printsIsoDates(), request, start);
    return prepared;
  }

  /** What the source says of the plan. It is asked once for each choice of parameter types. */
  DescribedPlan describe() throws SQLException, IOException {
    PreparedPlan plan = Objects.requireNonNull(prepared);
    DescribedPlan described = DescribedPlan.find(plan, query.declaredTypes);
    if (described == null) {
      sent =
          new SourceSql(
              relay,
              plan.plan.query.sql,
              request.literals(),
              false,
              Stages.empty(relay.source(), plan.plan.query.stages),
              query.declaredTypes);
      described = DescribedPlan.ask(relay, plan, query.declaredTypes, sent);
    }
    return described;
  }

  <T> T run(Work<T> work) throws SQLException, IOException {
    SourceLink link = relay.link();
    long errors = link.errors();
    for (int attempt = 1; ; attempt++) {
      try {
        sent = null;
        return work.run(this);
      } catch (SQLException e) {
        link.discard();
        relay.statements().forgetUnconfirmed();
        boolean reads = prepared == null || prepared.plan.reads || e instanceof CatalogCheck.Stale;
        if (!(e instanceof CatalogCheck.Stale || hasGoneStale(e))) {
          throw forClient(e);
        } else if (attempt == SourceSession.ATTEMPTS
            || !reads
            || (inTransaction && link.errors() > errors)) {
          throw new CatalogCheck.Stale();
        } else if (!inTransaction) {
          link.failTransaction();
        }
      }
    }
  }

  private boolean hasGoneStale(SQLException failure) throws SQLException {
    return prepared != null
        && (prepared.plan.reads || prepared.plan.commands.contains(Command.WRITE))
        && !String.valueOf(failure.getSQLState()).matches("(08|25|57)...")
        && !prepared.check.holdsNow();
  }

  /** An error without what it must not show, and with its position in the client's text. */
  SQLException forClient(SQLException failure) {
    SQLException shown =
        prepared != null && prepared.plan.mayQuoteRawValues ? SqlState.withheld(failure) : failure;
    return shown instanceof ServerError error ? located(error) : shown;
  }

  ServerError located(ServerError error) {
    String position = error.field(ServerError.POSITION);
    if (position == null) {
      return error;
    }
    int inText =
        sent == null || query.text.offset() < 0
            ? 0
            : sent.positionIn(query.text, Integer.parseInt(position));
    return error.with(
        ServerError.POSITION, inText == 0 ? null : String.valueOf(query.text.offset() + inText));
  }
}
