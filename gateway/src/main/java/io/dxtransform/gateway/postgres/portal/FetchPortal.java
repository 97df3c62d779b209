package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Outcome;
import io.dxtransform.gateway.postgres.query.PortalRows;
import io.dxtransform.gateway.postgres.sql.Utility;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.RowSink;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A FETCH or MOVE, on a cursor or on a portal of the protocol. One Execute gets all its rows. */
final class FetchPortal extends Portal {
  private final Portals portals;
  private final Utility.Fetch fetch;

  private boolean done;

  FetchPortal(Portals portals, Utility.Fetch fetch, FormatCodes formats, PortalAudit audit) {
    super(audit, formats);
    this.portals = portals;
    this.fetch = fetch;
  }

  @Override
  public @Nullable List<ResultColumn> open() throws SQLException, IOException {
    List<ResultColumn> columns = portals.cursor(fetch.name()).open();
    formats.requireFor(columns == null ? 0 : columns.size(), "columns");
    return fetch.moves() ? null : columns;
  }

  @Override
  Outcome run(long wanted, RowSink sink, boolean sync) throws SQLException, IOException {
    audit.startUnplanned();
    sink.start(open(), formats);
    String verb = fetch.moves() ? "MOVE " : "FETCH ";
    if (done) {
      return new Outcome(verb + 0, 0);
    }
    PortalRows rows = portals.cursor(fetch.name()).source.open();
    if (!rows.plan.reads()) {
      throw SqlState.refusal(
          "this " + verb.strip(), "the portal is not a query's", "Run it with Execute");
    }
    done = true;
    rows.fetch(fetch.direction(), fetch.forward(), formats, fetch.moves() ? null : sink);
    return new Outcome(verb + rows.count(), fetch.moves() ? 0 : rows.count());
  }
}
