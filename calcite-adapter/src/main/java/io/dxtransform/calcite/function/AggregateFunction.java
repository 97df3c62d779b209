package io.dxtransform.calcite.function;

import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.SqlValues;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. Sums of integers and decimals are exact, whatever their size. */
public enum AggregateFunction {
  COUNT,
  SUM,
  AVG,
  MIN,
  MAX,
  BOOL_AND,
  EVERY,
  BOOL_OR,
  STRING_AGG,
  VAR_POP,
  VAR_SAMP,
  VARIANCE,
  STDDEV_POP,
  STDDEV_SAMP,
  STDDEV;

  public static @Nullable AggregateFunction named(String name) {
    return EnumUtils.getEnum(AggregateFunction.class, name);
  }

  /** The domain of the result, or null if the function does not take these arguments. */
  public @Nullable Domain result(List<Domain> arguments) {
    if (this == COUNT) {
      return Domain.BIGINT;
    } else if (arguments.size() != (this == STRING_AGG ? 2 : 1)) {
      return null;
    }
    Domain first = arguments.get(0);
    switch (this) {
      case MIN:
      case MAX:
        return first.comparedWith(first);
      case BOOL_AND:
      case EVERY:
      case BOOL_OR:
        return first == Domain.BOOLEAN ? first : null;
      case STRING_AGG:
        return arguments.stream().allMatch(Domain::isText) ? Domain.TEXT : null;
      default:
        if (!first.isExactNumber()) {
          return first.isNumber() ? Domain.DOUBLE : null;
        }
        return this == SUM && first == Domain.INTEGER ? Domain.BIGINT : Domain.DECIMAL;
    }
  }

  public Accumulator start(Domain result) {
    switch (this) {
      case COUNT:
        return new Count();
      case MIN:
      case BOOL_AND:
      case EVERY:
        return new MinMax(-1);
      case MAX:
      case BOOL_OR:
        return new MinMax(1);
      case STRING_AGG:
        return new StringAgg();
      default:
        return new NumericAggregate(this, result);
    }
  }

  private static final class Count implements Accumulator {
    private long count;

    @Override
    public long add(@Nullable Object[] arguments) {
      count++;
      return 0;
    }

    @Override
    public Object result() {
      return count;
    }
  }

  private static final class MinMax implements Accumulator {
    private final int sign;
    private @Nullable Object best;

    MinMax(int sign) {
      this.sign = sign;
    }

    @Override
    public long add(@Nullable Object[] arguments) {
      Object value = Objects.requireNonNull(arguments[0]);
      if (best != null && Integer.signum(SqlValues.compare(value, best)) == -sign) {
        return 0;
      }
      long growth = SqlValues.sizeOf(value) - (best == null ? 0 : SqlValues.sizeOf(best));
      best = value;
      return growth;
    }

    @Override
    public @Nullable Object result() {
      return best;
    }
  }

  private static final class StringAgg implements Accumulator {
    /** A builder's spare room, its copy while it grows, and the result. */
    private static final int BYTES_PER_CHAR = 8;

    private @Nullable StringBuilder text;

    @Override
    public long add(@Nullable Object[] arguments) {
      String part = (text == null ? "" : Objects.toString(arguments[1], "")) + arguments[0];
      text = (text == null ? new StringBuilder() : text).append(part);
      return (long) BYTES_PER_CHAR * part.length();
    }

    @Override
    public boolean holdsEveryValue() {
      return true;
    }

    @Override
    public @Nullable Object result() {
      return text == null ? null : text.toString();
    }
  }
}
