package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Objects;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a hash table had no room for. They are sorted by the hash of their keys, so that they
 * can be handled later, a key at a time and in the order in which they came.
 */
final class RowsByKey {
  private static final Comparator<@Nullable Object[]> BY_HASH =
      Comparator.comparingLong(RowsByKey::hashOf);

  private final Sorter sorter;
  private boolean empty = true;

  RowsByKey(QueryContext context) {
    sorter = new Sorter(BY_HASH, Long.MAX_VALUE, context);
  }

  /**
   * Takes the memory for a new key of the hash table, if it may have one. After the first refusal
   * it may not, since the key's earlier rows could be here.
   */
  boolean admitsKey(QueryMemory.Share table, long bytes) throws SQLException {
    return empty && table.tryTake(bytes);
  }

  boolean isEmpty() {
    return empty;
  }

  /** The key is one of {@link SqlValues#key}. */
  void add(@Nullable Object key, @Nullable Object[] row) throws SQLException {
    empty = false;
    sorter.add(ArrayUtils.add(row, (Object) SqlValues.hash(key)));
  }

  /** The rows in the order of the hashes, each with its hash at the end. */
  RowStream sorted() throws SQLException {
    return sorter.sorted();
  }

  static long hashOf(@Nullable Object[] sortedRow) {
    return (Long) Objects.requireNonNull(sortedRow[sortedRow.length - 1]);
  }

  /** What the function makes of the rows of each hash. Those nearly always have one key. */
  RowStream flatMap(PeerGroups.GroupFunction function) throws SQLException {
    return PeerGroups.flatMap(
        sorted(), BY_HASH, group -> function.apply(group.map(RowStream::withoutLast)));
  }

  /** The hash table's own results, which may still add rows here, and then {@link #flatMap}. */
  RowStream after(RowStream results, PeerGroups.GroupFunction function) {
    // Each part leaves the queue, so that the table and its input can be collected.
    Deque<SqlSupplier<RowStream>> parts = new ArrayDeque<>();
    parts.add(() -> results);
    parts.add(() -> flatMap(function));
    RowStream all = RowStream.concat(() -> parts.isEmpty() ? null : parts.remove().run());
    return all.closing(
        () -> {
          if (parts.size() == 2) {
            parts.remove().run().close();
          }
          sorter.close();
        });
  }
}
