package io.dxtransform.database;

import java.math.BigDecimal;
import java.util.Locale;

/** Prints floating-point numbers as servers do. */
public final class Floats {
  private Floats() {}

  /**
   * The digits in plain form if their exponent is from {@code least} up to {@code past}, and
   * otherwise with the exponent in the given format.
   */
  public static String print(BigDecimal number, int least, int past, String exponentFormat) {
    BigDecimal shortest = number.stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    return exponent >= least && exponent < past
        ? shortest.toPlainString()
        : shortest.movePointLeft(exponent).toPlainString()
            + String.format(Locale.ROOT, exponentFormat, exponent);
  }
}
