package io.dxtransform.execute;

import io.dxtransform.database.Binding;
import io.dxtransform.database.Queries;
import io.dxtransform.database.Stage;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.result.Value;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A running MIN or MAX. The source compares the values, a batch at a time, in its own order. */
final class MinMaxAccumulator {
  /** A batch always travels as parameters, so that any connection can take it. */
  private static final int BATCH_BYTES = 1 << 18;

  /** The connection on which values are compared. */
  static final class Comparer implements AutoCloseable {
    private final Source source;
    private @Nullable Connection sideConnection;
    private final long longestStatement;

    Comparer(Source source) throws SQLException {
      this.source = source;
      this.longestStatement = source.database().longestStatement();
    }

    /** MySQL runs nothing else on a connection while a result streams. */
    private Connection connection(boolean duringScan) throws SQLException {
      if (duringScan && sideConnection == null && source.dialect().has(Trait.EXCLUSIVE_STREAMS)) {
        sideConnection = source.driver().connect();
      }
      return sideConnection == null ? source.connection() : sideConnection;
    }

    @Override
    public void close() throws SQLException {
      if (sideConnection != null) {
        sideConnection.close();
      }
    }
  }

  private final Comparer comparer;

  private final SubqueryColumn column;
  private final String call;
  private Stage batch;

  MinMaxAccumulator(Comparer comparer, SubqueryColumn column, String function) throws SQLException {
    this.comparer = comparer;
    this.column = column;
    this.call = function + "(" + comparer.source.dialect().quote(column.name()) + ")";
    this.batch =
        comparer
            .source
            .database()
            .stage(Collections.singletonList(column), new BlockStore(Long.MAX_VALUE, 0, () -> {}));
  }

  private Rewriting rewriting() {
    return Objects.requireNonNull(comparer.source.dialect().rewriting());
  }

  void add(ScanReader reader, KeptRows rows, int field) throws SQLException {
    batch.add(new Object[] {reader.cell(rows, field, batch, 0)});
    if (batch.bytes() > BATCH_BYTES || batch.statementBytes() > comparer.longestStatement / 2) {
      Stage next =
          comparer
              .source
              .database()
              .stage(
                  Collections.singletonList(column), new BlockStore(Long.MAX_VALUE, 0, () -> {}));
      compare(
          rewriting().fetch(call, column.type()),
          true,
          row -> {
            next.add(new Object[] {next.cell(0, row, 1)});
            return next;
          });

      batch = next;
    }
  }

  Value result() throws SQLException {
    return compare(call, false, row -> Value.of(row, 1));
  }

  private <T> T compare(String expression, boolean duringScan, Queries.RowReader<T> reader)
      throws SQLException {
    if (batch.statementBytes() > comparer.longestStatement) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A value is too large for the source's max_allowed_packet. Raise that setting.");
    }
    batch.finish();
    Connection connection = comparer.connection(duringScan);
    List<Binding> bindings = new ArrayList<>();
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT "
                + expression
                + " FROM ("
                + batch.select(bindings)
                + ") dx_batch"
                + rewriting().allRows())) {
      for (int i = 0; i < bindings.size(); i++) {
        bindings.get(i).bind(statement, i + 1);
      }
      return Queries.readAll(statement.executeQuery(), reader).get(0);
    }
  }
}
