package io.dxtransform.calcite.function;

import static io.dxtransform.calcite.value.Domain.BIGINT;
import static io.dxtransform.calcite.value.Domain.DECIMAL;
import static io.dxtransform.calcite.value.Domain.DOUBLE;
import static io.dxtransform.calcite.value.Domain.INTEGER;
import static io.dxtransform.calcite.value.Domain.REAL;

import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic, in which an overflow is an error and never wraps. */
final class NumberFunctions {
  private static final int QUOTIENT_DIGITS = 16;
  private static final int LARGEST_SCALE = 1000;

  private interface Binary<T> {
    T apply(T left, T right) throws SQLException;
  }

  private NumberFunctions() {}

  static void register(Functions all) {
    binary(all, "+", Math::addExact, BigDecimal::add, (a, b) -> a + b);
    binary(all, "-", Math::subtractExact, BigDecimal::subtract, (a, b) -> a - b);
    binary(all, "*", Math::multiplyExact, (a, b) -> Casts.plain(a.multiply(b)), (a, b) -> a * b);
    binary(
        all,
        "/",
        (a, b) -> b == -1 ? Math.negateExact(a) : a / divisor(b),
        NumberFunctions::divide,
        (a, b) -> a / divisor(b));
    binary(all, "% MOD", (a, b) -> a % divisor(b), NumberFunctions::remainder, null);
    unary(all, "+", a -> a, a -> a, a -> a);
    unary(all, "-", Math::negateExact, BigDecimal::negate, a -> -a);
    unary(all, "ABS", a -> a < 0 ? Math.negateExact(a) : a, BigDecimal::abs, Math::abs);
    unary(all, "SIGN", Long::signum, a -> BigDecimal.valueOf(a.signum()), a -> Math.signum(a) + 0);
    rounding(all, "FLOOR", RoundingMode.FLOOR, Math::floor);
    rounding(all, "CEIL CEILING", RoundingMode.CEILING, Math::ceil);
    rounding(all, "ROUND", RoundingMode.HALF_UP, Math::rint);
    rounding(all, "TRUNC TRUNCATE", RoundingMode.DOWN, a -> a < 0 ? Math.ceil(a) : Math.floor(a));
    all.add("ROUND", DECIMAL, a -> toScale(a, RoundingMode.HALF_UP), DECIMAL, BIGINT);
    all.add("TRUNC TRUNCATE", DECIMAL, a -> toScale(a, RoundingMode.DOWN), DECIMAL, BIGINT);
    approximate(all, "SQRT", Math::sqrt);
    approximate(all, "EXP", Math::exp);
    approximate(all, "LN", Math::log);
    approximate(all, "LOG10", Math::log10);
    all.add(
        "POWER POW",
        DOUBLE,
        a -> finite(Math.pow((Double) a[0], (Double) a[1]), a),
        DOUBLE,
        DOUBLE);
  }

  private static void binary(
      Functions all,
      String names,
      Binary<Long> whole,
      Binary<BigDecimal> exact,
      @Nullable Binary<Double> floating) {

    all.add(names, INTEGER, a -> narrow(whole.apply((Long) a[0], (Long) a[1])), INTEGER, INTEGER);
    all.add(names, BIGINT, a -> whole.apply((Long) a[0], (Long) a[1]), BIGINT, BIGINT);
    all.add(
        names, DECIMAL, a -> exact.apply((BigDecimal) a[0], (BigDecimal) a[1]), DECIMAL, DECIMAL);
    if (floating != null) {
      for (Domain domain : Arrays.asList(REAL, DOUBLE)) {
        ScalarFunction.Formula body =
            a -> Casts.cast(finite(floating.apply(wide(a[0]), wide(a[1])), a), domain);
        all.add(names, domain, body, domain, domain);
      }
    }
  }

  private static void unary(
      Functions all,
      String names,
      LongUnaryOperator whole,
      UnaryOperator<BigDecimal> exact,
      DoubleUnaryOperator floating) {
    all.add(names, INTEGER, a -> narrow(whole.applyAsLong((Long) a[0])), INTEGER);
    all.add(names, BIGINT, a -> whole.applyAsLong((Long) a[0]), BIGINT);
    all.add(names, DECIMAL, a -> exact.apply((BigDecimal) a[0]), DECIMAL);
    if (names.matches("[-+]|ABS")) {
      all.add(names, REAL, a -> (float) floating.applyAsDouble(wide(a[0])), REAL);
    }
    all.add(names, DOUBLE, a -> floating.applyAsDouble(wide(a[0])), DOUBLE);
  }

  /** An integer becomes a decimal, so that a quotient of the result keeps its fraction. */
  private static void rounding(
      Functions all, String names, RoundingMode mode, DoubleUnaryOperator floating) {
    all.add(names, DECIMAL, a -> ((BigDecimal) a[0]).setScale(0, mode), DECIMAL);
    all.add(names, DOUBLE, a -> floating.applyAsDouble(wide(a[0])), DOUBLE);
  }

  private static void approximate(Functions all, String name, DoubleUnaryOperator function) {
    all.add(name, DOUBLE, a -> finite(function.applyAsDouble(wide(a[0])), a), DOUBLE);
  }

  private static BigDecimal toScale(Object[] arguments, RoundingMode mode) {
    long scale = Math.max(-LARGEST_SCALE, Math.min((Long) arguments[1], LARGEST_SCALE));
    return Casts.plain(((BigDecimal) arguments[0]).setScale((int) scale, mode));
  }

  private static double wide(Object number) {
    return ((Number) number).doubleValue();
  }

  private static long narrow(long number) {
    return Math.toIntExact(number);
  }

  private static double finite(double result, Object[] arguments) {
    if (!Double.isFinite(result)
        && Arrays.stream(arguments).allMatch(argument -> Double.isFinite(wide(argument)))) {
      throw new ArithmeticException();
    }
    return result;
  }

  private static <T extends Number> T divisor(T number) throws SQLException {
    if (number instanceof BigDecimal ? ((BigDecimal) number).signum() == 0 : wide(number) == 0) {
      throw SqlState.DIVISION_BY_ZERO.error("Division by zero.");
    }
    return number;
  }

  private static BigDecimal remainder(BigDecimal left, BigDecimal right) throws SQLException {
    return left.remainder(divisor(right))
        .setScale(Math.max(left.scale(), right.scale()), RoundingMode.UNNECESSARY);
  }

  /**
   * A quotient with PostgreSQL's digits: at least sixteen, judged by the operands' leading groups
   * of four, and no fewer after the point than either operand has.
   */
  static BigDecimal divide(BigDecimal left, BigDecimal right) throws SQLException {
    int weight = weight(left) - weight(divisor(right));
    if (leadingGroup(left) <= leadingGroup(right)) {
      weight--;
    }
    int scale = Math.max(QUOTIENT_DIGITS - 4 * weight, Math.max(left.scale(), right.scale()));
    return left.divide(right, Math.min(Math.max(scale, 0), LARGEST_SCALE), RoundingMode.HALF_UP);
  }

  private static int weight(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, 4);
  }

  private static int leadingGroup(BigDecimal number) {
    return number.abs().movePointLeft(4 * weight(number)).intValue();
  }
}
