package io.dxtransform.calcite.plan;

import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;

/** Refuses the joins that Calcite would read differently from a database. */
final class UnsupportedJoins {
  private UnsupportedJoins() {}

  static void check(SqlJoin join) {
    // Calcite reads a, b RIGHT JOIN c as (a, b) RIGHT JOIN c. Databases join b and c first.
    if ((join.isNatural() || join.getJoinType().generatesNullsOnLeft())
        && followsComma(join.getLeft())) {
      throw UncheckedSqlException.unsupported(
          "a RIGHT, FULL or NATURAL join after a comma in FROM");
    }
    // Calcite takes a merged column from its first two tables, which may both lack the row.
    boolean nested = join.getLeft() instanceof SqlJoin || join.getRight() instanceof SqlJoin;
    if (merges(join) && nested && fillsLeft(join)) {
      throw UncheckedSqlException.unsupported(
          "USING or NATURAL among three tables with a RIGHT or FULL join");
    }
  }

  private static boolean followsComma(SqlNode left) {
    return left instanceof SqlJoin
        && (((SqlJoin) left).getJoinType() == JoinType.COMMA
            || followsComma(((SqlJoin) left).getLeft()));
  }

  static boolean merges(SqlJoin join) {
    return join.isNatural() || join.getConditionType() == JoinConditionType.USING;
  }

  /** Whether it is or holds a right or full join. */
  static boolean fillsLeft(SqlNode from) {
    if (!(from instanceof SqlJoin)) {
      return false;
    }
    SqlJoin join = (SqlJoin) from;
    return join.getJoinType().generatesNullsOnLeft()
        || fillsLeft(join.getLeft())
        || fillsLeft(join.getRight());
  }
}
