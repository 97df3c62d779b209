package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.RowSink;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, ready to run. */
public abstract class Portal {
  public final PortalAudit audit;

  /** The formats in which the client wants the result. */
  public final FormatCodes formats;

  /** Whether a rollback to a savepoint, or of a cursor's transaction, may have closed it. */
  boolean mayBeGone;

  boolean endsTransaction;

  /** The memory that its text and values take, counted in tokens. */
  long size;

  /**
   * What an Execute did. A null tag says that the portal is suspended, and an empty one that the
   * text was empty.
   */
  public record Outcome(@Nullable String tag, long rows) {}

  Portal(PortalAudit audit, FormatCodes formats) {
    this.audit = audit;
    this.formats = formats;
  }

  /** Does what a Bind does, and gives the columns; null if there is no result. */
  public abstract @Nullable List<ResultColumn> open() throws SQLException, IOException;

  /**
   * Gives at most some rows.
   *
   * @param sync whether the client's Sync comes next
   */
  public final Outcome execute(long wanted, RowSink sink, boolean sync)
      throws SQLException, IOException {
    Outcome outcome = run(wanted, sink, sync);
    audit.addRows(outcome.rows);
    if (outcome.tag != null) {
      audit.end();
    }
    return outcome;
  }

  abstract Outcome run(long wanted, RowSink sink, boolean sync) throws SQLException, IOException;

  void close() throws IOException {
    audit.end();
  }
}
