package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.execute.Outcome;
import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.sql.CopyOptions;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.sql.Utility;
import io.dxtransform.gateway.postgres.sql.UtilityReader;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.RowSink;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement that the gateway carries out by itself, and that has no result set. */
final class UtilityPortal extends Portal {
  private final Relay relay;
  private final Portals portals;
  private final PreparedStatements statements;
  private final ClientStatement statement;
  private final Values values;
  private boolean done;

  UtilityPortal(
      Relay relay,
      Portals portals,
      PreparedStatements statements,
      ClientStatement statement,
      Values values,
      PortalAudit audit) {
    super(audit, FormatCodes.TEXT);
    this.relay = relay;
    this.portals = portals;
    this.statements = statements;
    this.statement = statement;
    this.values = values;
  }

  @Override
  public @Nullable List<ResultColumn> open() {
    return null;
  }

  @Override
  Outcome run(long wanted, RowSink sink, boolean sync) throws SQLException, IOException {
    sink.start(null, formats);
    StatementText text = statement.text();
    if (text == null) {
      return new Outcome("", 0);
    } else if (done) {
      throw new ServerError("55000", "the portal cannot be run again");
    }
    done = true;
    // A SET since the Parse may have changed where the source sees a string end.
    Utility utility = UtilityReader.read(text.again(relay.source().dialect()));
    if (utility instanceof Utility.CopyQuery copy) {
      return copy(copy.query(), copy.options());
    } else if (utility instanceof Utility.CopyTable copy) {
      return copy(CopyOut.queryOf(relay, copy), copy.options());
    } else if (utility instanceof Utility.Declare declare) {
      declare(declare);
      return new Outcome("DECLARE CURSOR", 0);
    }
    audit.startUnplanned();
    return new Outcome(runWithoutQuery(Objects.requireNonNull(utility)), 0);
  }

  private Outcome copy(StatementText query, CopyOptions options) throws SQLException, IOException {
    long rows = new CopyOut(relay, options).run(query, audit);
    return new Outcome("COPY " + rows, rows);
  }

  private void declare(Utility.Declare declare) throws SQLException, IOException {
    portals.requireFree(declare.name());
    Query query = new Query(relay, declare.query(), statement.declaredTypes(), false);
    QueryPortal cursor =
        new QueryPortal(
            portals,
            query,
            values,
            declare.has("BINARY") ? FormatCodes.BINARY : FormatCodes.TEXT,
            audit);
    cursor.source.declare(declare.options(), declare.has("SCROLL"));
    cursor.held = declare.has("WITH HOLD");
    cursor.mayQuoteRawValues = cursor.source.open().mayQuoteRawValues();
    portals.put(declare.name(), cursor, statement, values);
  }

  private String runWithoutQuery(Utility utility) throws SQLException, IOException {
    if (utility instanceof Utility.Prepare prepare) {
      statements.prepare(prepare);
      return "PREPARE";
    } else if (utility instanceof Utility.Deallocate deallocate) {
      statements.deallocate(deallocate.name());
      return deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE";
    } else if (utility instanceof Utility.Close close) {
      portals.closeCursor(close.name());
      return close.name() == null ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
    }
    Utility.Harmless harmless = (Utility.Harmless) utility;
    relay.runUnplanned(harmless.sql());
    return harmless.tag();
  }
}
