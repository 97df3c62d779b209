package io.dxtransform.step.crypto;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Turns a run of digits, each with a radix of its own, into one number and back. It splits a long
 * run in halves, since going digit by digit would take quadratic time.
 */
final class MixedRadix {
  /** So many digits of radix 26 fit a long. */
  private static final int LONG_DIGITS = 13;

  /** The number of values that the digits can spell. */
  final BigInteger size;

  private final byte[] radixes;
  private final int from;
  private final int to;
  private final @Nullable MixedRadix high;
  private final @Nullable MixedRadix low;

  MixedRadix(byte[] radixes, int from, int to) {
    this.radixes = radixes;
    this.from = from;
    this.to = to;
    if (to - from > LONG_DIGITS) {
      high = new MixedRadix(radixes, from, (from + to) >>> 1);
      low = new MixedRadix(radixes, high.to, to);
      size = high.size.multiply(low.size);
    } else {
      high = null;
      low = null;
      long product = 1;
      for (int i = from; i < to; i++) {
        product *= radixes[i];
      }
      size = BigInteger.valueOf(product);
    }
  }

  BigInteger read(byte[] digits) {
    if (high != null && low != null) {
      return high.read(digits).multiply(low.size).add(low.read(digits));
    }
    long number = 0;
    for (int i = from; i < to; i++) {
      number = number * radixes[i] + digits[i];
    }
    return BigInteger.valueOf(number);
  }

  void write(BigInteger number, byte[] digits) {
    if (high != null && low != null) {
      BigInteger[] parts = number.divideAndRemainder(low.size);
      high.write(parts[0], digits);
      low.write(parts[1], digits);
      return;
    }
    long rest = number.longValue();
    for (int i = to - 1; i >= from; i--) {
      digits[i] = (byte) (rest % radixes[i]);
      rest /= radixes[i];
    }
  }
}
