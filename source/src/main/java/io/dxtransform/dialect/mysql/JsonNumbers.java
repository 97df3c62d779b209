package io.dxtransform.dialect.mysql;

import io.dxtransform.database.Floats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.commons.lang3.StringUtils;

/** Numbers as MySQL gives them back from a JSON column: integers of 64 bits, or else doubles. */
final class JsonNumbers {
  private static final int MOST_DIGITS = 17;

  private JsonNumbers() {}

  static String print(String number) {
    if (StringUtils.containsNone(number, ".eE")) {
      BigInteger whole = new BigInteger(number);
      if (whole.bitLength() <= (whole.signum() < 0 ? 63 : 64)) {
        return whole.toString();
      }
    }
    boolean negative = number.startsWith("-");
    double value = Math.abs(Double.parseDouble(number));
    if (Double.isInfinite(value)) {
      return number;
    }
    BigDecimal digits = shortest(value);
    String text = Floats.print(digits, -15, digits.scale() > 0 ? MOST_DIGITS : 15, "e%d");
    return (negative ? "-" : "") + text + (StringUtils.isNumeric(text) ? ".0" : "");
  }

  /** Before Java 19, Double.toString can give more digits than it needs. */
  private static BigDecimal shortest(double value) {
    BigDecimal exact = new BigDecimal(value);
    for (int digits = value < Double.MIN_NORMAL ? 1 : 15; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == value) {
        return rounded.stripTrailingZeros();
      }
    }
  }
}
