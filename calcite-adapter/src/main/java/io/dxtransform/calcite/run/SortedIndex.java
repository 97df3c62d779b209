package io.dxtransform.calcite.run;

import com.google.common.math.IntMath;
import io.dxtransform.calcite.value.SqlValues;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An index of rows that do not fit in memory. They lie on disk, sorted by the hash of their keys,
 * and a sample of the hashes says where to read.
 */
final class SortedIndex implements RowIndex {
  private static final int ROWS_PER_SAMPLE = 16;

  private final List<Expr> keys;
  private final QueryContext context;
  private final QueryMemory.Share share;
  private final SpilledRows rows;
  private final SpilledRows.Reader reader;
  private final long[] samples;

  SortedIndex(RowBuffer buffer, List<Expr> keys, QueryContext context) throws SQLException {
    this.keys = keys;
    this.context = context;
    this.share = context.share();
    this.rows = new SpilledRows(context);
    // A search may straddle two blocks.
    this.reader = rows.reader(2);
    int sampleCount = IntMath.divide(buffer.size(), ROWS_PER_SAMPLE, RoundingMode.CEILING);
    share.takeOverhead((long) Long.BYTES * sampleCount);
    this.samples = new long[sampleCount];
    RowsByKey byKey = new RowsByKey(context);
    buffer.drainTo(row -> byKey.add(RowIndex.key(keys, row, context), row));
    byKey.sorted().drainTo(this::append);
  }

  private void append(@Nullable Object[] row) throws SQLException {
    if (rows.size() % ROWS_PER_SAMPLE == 0) {
      samples[rows.size() / ROWS_PER_SAMPLE] = RowsByKey.hashOf(row);
    }
    rows.add(row);
  }

  /** The number of the first row whose hash is at least this one. */
  private int firstAtLeast(long hash) throws SQLException {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int sampled = middle - middle % ROWS_PER_SAMPLE;
      // The disk is read only once no sample is left in the range.
      sampled += sampled < low ? ROWS_PER_SAMPLE : 0;
      boolean hasSample = sampled >= low && sampled < high;
      middle = hasSample ? sampled : middle;
      long found =
          hasSample ? samples[middle / ROWS_PER_SAMPLE] : RowsByKey.hashOf(reader.get(middle));
      if (found < hash) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public Matches find(@Nullable Object key) throws SQLException {
    long hash = SqlValues.hash(key);
    int first = key == null ? size() : firstAtLeast(hash);
    return new Matches() {
      private int next = first;

      @Override
      public @Nullable Object @Nullable [] next() throws SQLException {
        while (next < size()) {
          context.checkRunning();
          @Nullable Object[] row = reader.get(next++);
          if (RowsByKey.hashOf(row) != hash) {
            next = size();
          } else if (Objects.equals(key, RowIndex.key(keys, row, context))) {
            return RowStream.withoutLast(row);
          }
        }
        return null;
      }

      @Override
      public int number() {
        return next - 1;
      }
    };
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public @Nullable Object[] row(int number) throws SQLException {
    return RowStream.withoutLast(reader.get(number));
  }

  @Override
  public void close() {
    rows.close();
    share.close();
  }
}
