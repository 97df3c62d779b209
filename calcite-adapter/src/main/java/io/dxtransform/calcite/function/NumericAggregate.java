package io.dxtransform.calcite.function;

import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.Domain;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A sum, mean, variance or deviation. Floats are summed exactly too, so order does not matter. */
final class NumericAggregate implements Accumulator {
  private static final int NEWTON_STEPS = 8;

  private final AggregateFunction function;
  private final Domain domain;
  private long count;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal squares = BigDecimal.ZERO;

  /** The sum of the infinities and NaNs. */
  private double nonFinite;

  NumericAggregate(AggregateFunction function, Domain domain) {
    this.function = function;
    this.domain = domain;
  }

  private boolean needsSquares() {
    return function != AggregateFunction.SUM && function != AggregateFunction.AVG;
  }

  @Override
  public long add(@Nullable Object[] arguments) throws SQLException {
    Number value = (Number) Objects.requireNonNull(arguments[0]);
    count++;
    if (domain == Domain.DOUBLE && !Double.isFinite(value.doubleValue())) {
      nonFinite += value.doubleValue();
      return 0;
    }
    BigDecimal exact =
        domain == Domain.DOUBLE
            ? new BigDecimal(value.doubleValue())
            : (BigDecimal) Casts.cast(value, Domain.DECIMAL);
    sum = sum.add(exact);
    if (needsSquares()) {
      squares = squares.add(exact.multiply(exact));
    }
    return 0;
  }

  @Override
  public @Nullable Object result() throws SQLException {
    boolean sample = needsSquares() && !function.name().endsWith("_POP");
    if (count < (sample ? 2 : 1)) {
      return null;
    } else if (nonFinite != 0) {
      return needsSquares() ? Double.NaN : nonFinite;
    }
    BigDecimal rows = BigDecimal.valueOf(count);
    BigDecimal result = function == AggregateFunction.AVG ? divide(sum, rows) : sum;
    if (needsSquares()) {
      BigDecimal spread = squares.multiply(rows).subtract(sum.multiply(sum));
      BigDecimal pairs = rows.multiply(sample ? rows.subtract(BigDecimal.ONE) : rows);
      result = spread.signum() == 0 ? BigDecimal.ZERO : divide(spread, pairs);
    }
    if (function.name().startsWith("STDDEV") && result.signum() > 0) {
      result = root(result);
    }
    return Casts.cast(result, domain);
  }

  private BigDecimal divide(BigDecimal left, BigDecimal right) throws SQLException {
    return domain == Domain.DOUBLE
        ? left.divide(right, MathContext.DECIMAL128)
        : NumberFunctions.divide(left, right);
  }

  /** Java 8 has no square root of a BigDecimal. Each of Newton's steps doubles the good digits. */
  private BigDecimal root(BigDecimal square) {
    MathContext digits = new MathContext(2 * square.precision() + 40);
    int half = (square.precision() - square.scale()) / 2;
    BigDecimal root =
        BigDecimal.valueOf(Math.sqrt(square.scaleByPowerOfTen(-2 * half).doubleValue()))
            .scaleByPowerOfTen(half);
    for (int i = 0; i < NEWTON_STEPS; i++) {
      root = root.add(square.divide(root, digits)).divide(BigDecimal.valueOf(2), digits);
    }
    return domain == Domain.DOUBLE ? root : root.setScale(square.scale(), RoundingMode.HALF_UP);
  }
}
