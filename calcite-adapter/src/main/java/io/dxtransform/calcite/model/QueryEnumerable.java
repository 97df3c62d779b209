package io.dxtransform.calcite.model;

import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.Federation.Query;
import io.dxtransform.calcite.plan.UncheckedSqlException;
import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** A federated query's rows, for the Calcite connection that loaded our schema. */
final class QueryEnumerable extends AbstractEnumerable<@Nullable Object[]> {
  private final Federation federation;
  private final Query query;
  private final List<RelDataTypeField> columns;
  private final DataContext root;
  private final boolean computed;

  /** The rows are computed on if they go to Calcite's runtime, and not straight to the client. */
  QueryEnumerable(
      Federation federation, Query query, RelDataType row, DataContext root, boolean computed) {
    this.federation = federation;
    this.query = query;
    this.columns = row.getFieldList();
    this.root = root;
    this.computed = computed;
  }

  private List<@Nullable Object> parameters() throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (FieldType type : query.parameters()) {
      Object value = root.get("?" + values.size());
      if (type.kind().isTemporal()) {
        throw SqlState.refusal(
            "a date or time as a parameter",
            "Calcite's driver cuts it to milliseconds",
            "Write it as a literal, or use a jdbc:dxtransform: URL");
      }
      values.add(value instanceof ByteString ? ((ByteString) value).getBytes() : value);
    }
    return values;
  }

  @Override
  public Enumerator<@Nullable Object[]> enumerator() {
    Execution execution = federation.accounting().begin();
    AuditedCursor cursor =
        UncheckedSqlException.call(
            () ->
                new AuditedCursor(
                    federation.auditLog(), query, () -> query.open(parameters(), execution)));
    AtomicBoolean cancelled = DataContext.Variable.CANCEL_FLAG.get(root);
    return new Enumerator<@Nullable Object[]>() {
      private @Nullable Object[] current = new Object[0];

      @Override
      @SuppressWarnings("NullAway") // It does not see the annotations on Calcite's type arguments.
      public @Nullable Object[] current() {
        return current;
      }

      @Override
      public boolean moveNext() {
        return UncheckedSqlException.call(this::advance);
      }

      private boolean advance() throws SQLException {
        if (cancelled != null && cancelled.get()) {
          cursor.cancel();
        }
        @Nullable Object[] row = cursor.next();
        if (row == null) {
          execution.finish();
          return false;
        }
        execution.pace(SqlValues.size(row));
        for (int i = 0; i < row.length; i++) {
          Object value = row[i];
          row[i] = value == null ? null : CalciteTypes.toCalcite(value, columns.get(i), computed);
        }
        current = row;
        return true;
      }

      @Override
      public void reset() {
        throw new UnsupportedOperationException();
      }

      @Override
      public void close() {
        try {
          cursor.close();
        } catch (SQLException e) {
          throw new UncheckedSqlException(e);
        }
      }
    };
  }
}
