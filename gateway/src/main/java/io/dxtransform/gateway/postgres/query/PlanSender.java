package io.dxtransform.gateway.postgres.query;

import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.execute.Request;
import io.dxtransform.execute.Stages;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.upstream.SourceLost;
import io.dxtransform.gateway.postgres.wire.DataRow;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.PlainRead;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.postgresql.core.Utils;

/**
 * Opens a portal at the source for one plan.
 *
 * <p>A lookup takes one round trip: Bind, the commit probe, Execute, Sync. The Bind takes the
 * statement's locks, so the probe sees any DDL that it waited for. The probe's answer comes before
 * the first row, so no row is held back, and none is read until the plan is known to fit the
 * catalog.
 */
final class PlanSender {
  /** Any number of this many digits is a bigint. */
  private static final int LONGEST_KEY = 18;

  /** The longest text whose literals are kept as part of a key. */
  private static final int LONGEST_KEPT = 20_000;

  /**
   * postgres_fdw and Superset fail unless a plan's first line has an estimate. The source's would
   * tell of raw values and hidden rows, so it is the same for every statement.
   */
  private static final String ESTIMATE = "Not estimated  (cost=0.00..0.00 rows=1000 width=32)";

  private final Query query;
  private final Relay relay;
  private final SourceLink link;
  private final PlanAttempts attempt;
  private final DescribedPlan described;
  private final Plan plan;
  private final Request request;

  /** What a statement is kept under at the source. */
  private record Key(Object plan, List<String> literals, long limit) {}

  PlanSender(Query query, PlanAttempts attempt, DescribedPlan described) {
    this.query = query;
    this.relay = query.relay;
    this.link = relay.link();
    this.attempt = attempt;
    this.described = described;
    this.plan = described.prepared.plan;
    this.request = attempt.request;
  }

  /**
   * Fills the stages, and adds the Bind and the probe to the next batch.
   *
   * @param prefix the words that make the query a cursor, or else empty
   * @param limit the most rows to fetch, if the steps drop some
   */
  void bind(String portal, String prefix, long limit, Values values, FormatCodes formats)
      throws SQLException, IOException {
    QueryPlan parts = plan.query;
    try (Stages stages =
        plan.explains || (parts.stages.isEmpty() && parts.dirtyRowScans.isEmpty())
            ? null
            : fill()) {
      Sql sql =
          plan.explains ? explanation() : sql(stages == null ? parts.sql : stages.sql(), limit);
      List<String> literals = request.literals();
      boolean reusable =
          prefix.isEmpty()
              && !plan.explains
              && parts.stages.isEmpty()
              && described.prepared.isReusable();
      boolean bindsKey =
          reusable
              && plan.plainRead == PlainRead.BY_LITERAL_KEY
              && literals.size() == 1
              && literals.get(0).length() <= LONGEST_KEY;
      boolean kept =
          reusable
              && (literals.isEmpty() || query.text.sql().length() <= LONGEST_KEPT)
              && (query.named || ((bindsKey || literals.isEmpty()) && gainsFromKeeping()));
      Key key = kept ? new Key(described.identity, bindsKey ? List.of() : literals, limit) : null;
      SourceSql text =
          new SourceSql(
              relay,
              prefix.isEmpty() ? sql : new Sql().add(prefix).add(sql),
              literals,
              bindsKey,
              stages == null ? List.of() : stages.filled(),
              described.parameterTypes);
      attempt.sent = text;
      String probe = plan.reads ? described.prepared.check.suffix() : null;
      String statement = key == null ? null : relay.statements().find(key);
      text.bind(portal, statement == null ? text.parse(key) : statement, values, formats);
      if (probe != null) {
        statement = relay.statements().find(probe);
        link.execute(
            statement == null ? relay.statements().parse(probe, probe, List.of()) : statement,
            FormatCodes.TEXT);
      }
    }
  }

  /**
   * Whether a statement that the client did not name is as well served by one that the source
   * keeps. That has one plan for all values, and reads a string such as 'now' only once.
   */
  private boolean gainsFromKeeping() {
    Tokens tokens = query.text.tokens();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).type() == Token.Type.STRING) {
        return false;
      }
    }
    return plan.plainRead != PlainRead.NO;
  }

  private Sql sql(Sql usual, long limit) {
    StreamPlan stream = plan.query.stream;
    if (stream == null || !stream.dropsRows()) {
      return usual;
    }
    return limit == Paging.ALL
        ? stream.unlimited
        : new Sql().add(stream.ordered).add(" LIMIT " + limit);
  }

  /** The plan as a query of its lines. The source's own plan would count hidden rows. */
  private Sql explanation() throws SQLException {
    StringJoiner lines =
        new StringJoiner(", ", "SELECT pg_catalog.unnest(ARRAY[", "]::pg_catalog.text[])");
    lines.add("'" + ESTIMATE + "'");
    for (String line : described.prepared.runner.explain(request)) {
      lines.add("E'" + Utils.escapeLiteral(null, line, false) + "'");
    }
    return new Sql().add(lines.toString());
  }

  private Stages fill() throws SQLException, IOException {
    request.setCheck(described.prepared.check, false);
    return relay
        .jdbc()
        .fetching(
            () -> {
              try (request) {
                return relay.printsIsoDates()
                    ? described.prepared.runner.fill(request)
                    : fillInIsoStyle();
              }
            });
  }

  /** A failure ends the transaction, and the setting with it. */
  private Stages fillInIsoStyle() throws SQLException {
    Queries session = new Queries(relay.source().connection());
    String style = session.text("SHOW DateStyle");
    String set = "SELECT pg_catalog.set_config('DateStyle', ?, true)";
    session.run(set, "ISO");
    try (SqlCloseable unused = () -> restore(session, set, style)) {
      return described.prepared.runner.fill(request);
    }
  }

  private void restore(Queries session, String set, String style) throws SQLException {
    if (link.isUnsynced()) {
      session.run(set, style);
    }
  }

  /**
   * Reads the answers up to the probe's, and fails unless the plan holds. It gives their notices.
   */
  List<ServerError> verify() throws SQLException, IOException {
    List<ServerError> notices = new ArrayList<>(0);
    List<String> probe = new ArrayList<>(2);
    // A statement without a probe was checked before it was sent.
    for (int type = link.next(); type != (plan.reads ? 'C' : '2'); type = link.next()) {
      switch (type) {
        case 'E' -> throw link.readError();
        case 'N' -> notices.add(ServerError.read(link.in().load(SourceLink.LONGEST_HELD)));
        case 'D' -> {
          DataRow row =
              new DataRow()
                  .wrap(link.in().load(SourceLink.LONGEST_HELD).buffer(), link.in().position());
          for (int i = 0; i < row.size(); i++) {
            probe.add(String.valueOf(row.text(i)));
          }
        }
        case SourceLink.END -> throw new SourceLost();
        default -> {}
      }
    }
    relay.statements().confirm();
    if (plan.reads) {
      described.prepared.check.requireAt(
          Objects.requireNonNull(relay.source().database().commitProbe()).mark(probe));
    }
    return notices;
  }
}
