package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.execute.Outcome;
import io.dxtransform.gateway.postgres.query.PortalRows;
import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.SourcePortal;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.RowSink;
import io.dxtransform.gateway.postgres.wire.Values;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** A portal or cursor of a statement that the planner has planned. */
final class QueryPortal extends Portal {
  final SourcePortal source;

  /** Whether it is a cursor that outlives its transaction. */
  boolean held;

  boolean mayQuoteRawValues;

  private final Portals portals;

  QueryPortal(Portals portals, Query query, Values values, FormatCodes formats, PortalAudit audit) {
    super(audit, formats);
    this.portals = portals;
    this.source = new SourcePortal(query, values, formats, audit).allowingSettings();
  }

  @Override
  public @Nullable List<ResultColumn> open() throws SQLException, IOException {
    return source.open().plan.columns;
  }

  @Override
  Outcome run(long wanted, RowSink sink, boolean sync) throws SQLException, IOException {
    PortalRows rows = source.execute(wanted, sink, sync);
    String tag = rows.tag();
    if (rows.plan.reads()) {
      return new Outcome(tag, rows.count());
    }
    portals.follow(rows.commands(), String.valueOf(tag));
    // A write's tag ends in the number of rows that it changed.
    return new Outcome(
        tag,
        NumberUtils.toLong(StringUtils.substringAfterLast(String.valueOf(tag), " "), rows.count()));
  }

  @Override
  void close() throws IOException {
    super.close();
    source.close();
  }
}
