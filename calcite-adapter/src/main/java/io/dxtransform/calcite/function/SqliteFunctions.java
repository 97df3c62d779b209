package io.dxtransform.calcite.function;

import static io.dxtransform.calcite.value.Domain.BIGINT;
import static io.dxtransform.calcite.value.Domain.DECIMAL;
import static io.dxtransform.calcite.value.Domain.DOUBLE;
import static io.dxtransform.calcite.value.Domain.TEXT;

import com.google.common.math.LongMath;
import io.dxtransform.calcite.value.Casts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The functions that SQLite computes in its own way. It knows only 64-bit integers and doubles,
 * gives NULL for a division by zero, and knows the case of ASCII letters alone.
 */
final class SqliteFunctions {
  private static final String OWN = Functions.SQLITE;

  private SqliteFunctions() {}

  static void register(Functions all) {
    all.add(
        OWN + "UPPER",
        TEXT,
        a -> TextFunctions.map(a[0], c -> c < 128 ? Character.toUpperCase(c) : c),
        TEXT);
    all.add(OWN + "LOWER", TEXT, a -> TextFunctions.map(a[0], SqliteFunctions::lower), TEXT);
    TextFunctions.like(all, OWN + "LIKE", SqliteFunctions::lower);
    String substring = OWN + "SUBSTR " + OWN + "SUBSTRING";
    all.add(substring, TEXT, a -> substring(a[0], (Long) a[1], Integer.MAX_VALUE), TEXT, BIGINT);
    all.add(substring, TEXT, a -> substring(a[0], (Long) a[1], (Long) a[2]), TEXT, BIGINT, BIGINT);
    arithmetic(all, "+", Math::addExact, (a, b) -> a + b);
    arithmetic(all, "-", Math::subtractExact, (a, b) -> a - b);
    arithmetic(all, "*", Math::multiplyExact, (a, b) -> a * b);
    arithmetic(all, "/", (a, b) -> b == -1 ? Math.negateExact(a) : a / b, (a, b) -> a / b);
    all.add(
        OWN + "%",
        BIGINT,
        a -> a[1].equals(0L) ? null : (Object) ((Long) a[0] % (Long) a[1]),
        BIGINT,
        BIGINT);
    all.add(OWN + "-", BIGINT, a -> Math.negateExact((Long) a[0]), BIGINT);
    all.add(OWN + "-", DOUBLE, a -> -(Double) a[0], DOUBLE);
    all.add(OWN + "ROUND", DOUBLE, a -> round((Double) a[0], 0), DOUBLE);
    all.add(OWN + "ROUND", DOUBLE, a -> round((Double) a[0], (Long) a[1]), DOUBLE, BIGINT);
    all.add(OWN + "INTEGER", BIGINT, a -> a[0], BIGINT);
    all.add(OWN + "INTEGER", BIGINT, a -> ((Double) a[0]).longValue(), DOUBLE);
    all.add(OWN + "REAL", DOUBLE, a -> a[0], DOUBLE);
    all.add(OWN + "TEXT", TEXT, a -> a[0], TEXT);
    all.add(OWN + "TEXT", TEXT, a -> Casts.text(a[0]), DECIMAL);
  }

  private static int lower(int point) {
    return point < 128 ? Character.toLowerCase(point) : point;
  }

  private static void arithmetic(
      Functions all, String operator, LongBinaryOperator whole, DoubleBinaryOperator floating) {
    boolean divides = operator.equals("/");
    ScalarFunction.Formula longs =
        a ->
            divides && a[1].equals(0L)
                ? null
                : (Object) whole.applyAsLong((Long) a[0], (Long) a[1]);
    ScalarFunction.Formula doubles =
        a ->
            divides && (Double) a[1] == 0
                ? null
                : (Object) floating.applyAsDouble((Double) a[0], (Double) a[1]);
    all.add(OWN + operator, BIGINT, longs, BIGINT, BIGINT);
    all.add(OWN + operator, DOUBLE, doubles, DOUBLE, DOUBLE);
  }

  /** A negative start counts from the end, and a negative count takes what lies before it. */
  private static String substring(Object text, long start, long count) {
    long from = start < 0 ? TextFunctions.length(text) + start : start - 1;
    long to = LongMath.saturatedAdd(from, count);
    return TextFunctions.slice(text, Math.min(from, to), Math.max(from, to));
  }

  private static double round(double number, long digits) {
    int scale = (int) Math.max(0, Math.min(digits, 30));
    return Double.isFinite(number)
        ? new BigDecimal(number).setScale(scale, RoundingMode.HALF_UP).doubleValue()
        : number;
  }
}
