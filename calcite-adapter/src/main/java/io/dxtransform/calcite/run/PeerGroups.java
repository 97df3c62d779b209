package io.dxtransform.calcite.run;

import java.sql.SQLException;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Splits sorted rows into groups of those that sort equal. */
final class PeerGroups {
  /** Turns one group's rows, all of which it must read, into results. */
  interface GroupFunction {
    RowStream apply(RowStream group) throws SQLException;
  }

  private final RowStream rows;
  private final Comparator<@Nullable Object[]> order;
  private @Nullable Object @Nullable [] ahead;

  private PeerGroups(RowStream rows, Comparator<@Nullable Object[]> order) throws SQLException {
    this.rows = rows;
    this.order = order;
    this.ahead = rows.next();
  }

  /** The results of each group in turn. */
  static RowStream flatMap(
      RowStream sorted, Comparator<@Nullable Object[]> order, GroupFunction function)
      throws SQLException {
    PeerGroups groups = new PeerGroups(sorted, order);
    return RowStream.concat(
            () -> groups.ahead == null ? null : function.apply(groups.peersOf(groups.ahead)))
        .closing(sorted);
  }

  private RowStream peersOf(@Nullable Object[] first) {
    return () -> {
      @Nullable Object[] row = ahead;
      if (row == null || order.compare(first, row) != 0) {
        return null;
      }
      ahead = rows.next();
      return row;
    };
  }
}
