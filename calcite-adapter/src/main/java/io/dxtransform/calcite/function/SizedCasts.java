package io.dxtransform.calcite.function;

import com.google.common.math.LongMath;
import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.CharValue;
import io.dxtransform.calcite.value.Domain;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;

/** Applies the length, precision or scale of a cast such as {@code CAST(a AS DECIMAL(5, 2))}. */
final class SizedCasts {
  private static final int LONGEST_CHAR = 10_485_760;

  private SizedCasts() {}

  static void register(Functions all) {
    add(all, Domain.DECIMAL, SizedCasts::decimal);
    add(all, Domain.CHAR, a -> new CharValue(padded(((CharValue) a[0]).shown(), (Long) a[1])));
    add(all, Domain.TEXT, a -> TextFunctions.slice(a[0], 0, (Long) a[1]));
    for (Domain domain : Arrays.asList(Domain.TIMESTAMP, Domain.TIMESTAMPTZ)) {
      add(all, domain, a -> rounded((Temporal) a[0], (Long) a[1]));
    }
  }

  private static void add(Functions all, Domain domain, ScalarFunction.Formula body) {
    all.add(Functions.FIT, domain, body, domain, Domain.BIGINT, Domain.BIGINT);
  }

  private static BigDecimal decimal(Object[] a) {
    long scale = (Long) a[2];
    if (scale > Casts.MOST_DIGITS) {
      throw new ArithmeticException();
    }
    BigDecimal rounded = ((BigDecimal) a[0]).setScale((int) scale, RoundingMode.HALF_UP);
    if (rounded.precision() > (Long) a[1]) {
      throw new ArithmeticException();
    }
    return rounded;
  }

  private static String padded(String text, long length) {
    if (length > LONGEST_CHAR) {
      throw new ArithmeticException();
    }
    String cut = TextFunctions.slice(text, 0, length);
    return cut + StringUtils.repeat(' ', (int) length - cut.codePointCount(0, cut.length()));
  }

  private static Temporal rounded(Temporal time, long digits) {
    long step = LongMath.pow(10, (int) Math.max(9 - digits, 0));
    long rest = time.getLong(ChronoField.NANO_OF_SECOND) % step;
    return time.plus(2 * rest >= step ? step - rest : -rest, ChronoUnit.NANOS);
  }
}
