package io.dxtransform.calcite.model;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.audit.AuditRecord;
import io.dxtransform.calcite.Federation.Query;
import io.dxtransform.calcite.PlanCursor;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A run of a query for Calcite's own driver, with its two lines in the audit log if there is one.
 */
final class AuditedCursor {
  private final @Nullable AuditRecord record;
  private final PlanCursor cursor;
  private long rows;

  AuditedCursor(@Nullable AuditLog log, Query query, SqlSupplier<PlanCursor> opener)
      throws SQLException {
    record = log == null ? null : log.newRecord();
    if (record != null) {
      record.start(query.audited());
    }
    try {
      cursor = opener.run();
    } catch (SQLException e) {
      end(e);
      throw e;
    }
  }

  @Nullable Object @Nullable [] next() throws SQLException {
    try {
      @Nullable Object[] row = cursor.next();
      if (row == null) {
        end(null);
      } else {
        rows++;
      }
      return row;
    } catch (SQLException e) {
      end(e);
      throw e;
    }
  }

  private void end(@Nullable SQLException failure) {
    if (record != null) {
      record.addRows(rows);
      record.end(failure);
    }
  }

  void cancel() {
    cursor.cancel();
  }

  void close() throws SQLException {
    end(null);
    cursor.close();
  }
}
