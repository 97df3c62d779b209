package io.dxtransform.plan.reduction;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A simple condition on a stage's cells. The source still tests the rows that are staged, so the
 * filter may always answer MAYBE. It has no NOT: each test takes the negations around it, which
 * keeps NULL from turning into true.
 */
public interface StageFilter {
  /** A condition that only the source can test. */
  StageFilter UNDECIDED = values -> cells -> RowMatch.MAYBE;

  /** A filter with one execution's constants. */
  interface Bound {
    RowMatch test(@Nullable Object[] cells);
  }

  Bound bind(BoundValues values) throws SQLException;

  /** The AND of some filters, or else their OR. */
  static StageFilter combine(List<StageFilter> parts, boolean and) {
    RowMatch decisive = and ? RowMatch.NO : RowMatch.YES;
    RowMatch neutral = and ? RowMatch.YES : RowMatch.NO;
    return values -> {
      Bound[] tests = new Bound[parts.size()];
      for (int i = 0; i < tests.length; i++) {
        tests[i] = parts.get(i).bind(values);
      }
      return cells -> {
        RowMatch all = neutral;
        for (int i = 0; i < tests.length && all != decisive; i++) {
          RowMatch match = tests[i].test(cells);
          all = match == neutral ? all : match;
        }
        return all;
      };
    };
  }

  /** True if comparing the column with the constant has one of the accepted outcomes. */
  static StageFilter compare(int column, CellOrder order, int accepted, ConstantToken constant) {
    return values -> {
      String other = constant.cell(order, values);
      return other == null
          ? UNDECIDED.bind(values)
          : unlessNull(
              column,
              cell -> {
                int possible = order.compare(cell, other);
                return (possible & accepted) == 0
                    ? RowMatch.NO
                    : (possible & ~accepted) == 0 ? RowMatch.YES : RowMatch.MAYBE;
              });
    };
  }

  static StageFilter in(int column, CellOrder order, List<ConstantToken> list, boolean negated) {
    return values -> {
      Map<Object, String> byKey = new HashMap<>();
      for (ConstantToken constant : list) {
        String other = constant.cell(order, values);
        Object key = other == null ? null : order.equalityKey(other);
        if (other == null || key == null) {
          return UNDECIDED.bind(values);
        }
        byKey.put(key, other);
      }
      return unlessNull(
          column,
          cell -> {
            Object key = order.equalityKey(cell);
            String other = key == null ? null : byKey.get(key);
            if (other == null) {
              return key == null ? RowMatch.MAYBE : RowMatch.NO.negatedIf(negated);
            }
            return order.compare(cell, other) == CellOrder.EQUAL
                ? RowMatch.YES.negatedIf(negated)
                : RowMatch.MAYBE;
          });
    };
  }

  static StageFilter like(int column, CellOrder order, ConstantToken constant, boolean negated) {
    return values -> {
      String pattern = constant.cell(order, values);
      return pattern == null || pattern.indexOf('\\') >= 0
          ? UNDECIDED.bind(values)
          : unlessNull(column, cell -> order.like(cell, pattern).negatedIf(negated));
    };
  }

  /** IS NULL is also true of a row of NULLs, of a zero date, and of empty text in some modes. */
  static StageFilter isNull(int column, CellOrder order, boolean negated) {
    return values ->
        cells -> {
          Object cell = cells[column];
          boolean plain = cell instanceof String && order.equalityKey((String) cell) != null;
          return (cell == null ? RowMatch.YES : plain ? RowMatch.NO : RowMatch.MAYBE)
              .negatedIf(negated);
        };
  }

  /** A test that is not true of NULL, whether it is negated or not. */
  static Bound unlessNull(int column, Function<String, RowMatch> test) {
    return cells -> {
      Object cell = cells[column];
      return cell == null
          ? RowMatch.NO
          : cell instanceof String ? test.apply((String) cell) : RowMatch.MAYBE;
    };
  }
}
