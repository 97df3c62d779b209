package com.alibaba.datax.common.element;

import io.dxtransform.value.BadValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** A Column that refuses every conversion which its subclass does not supply. */
public abstract class PartialColumn extends Column {
  /** Text such as 1e999999999 would take minutes and gigabytes to write out. */
  private static final int MAX_EXPONENT = 131_072;

  PartialColumn(@Nullable Object rawData, Type type, int byteSize) {
    super(rawData, type, byteSize);
  }

  @Override
  public @Nullable Long asLong() {
    BigInteger value = asBigInteger();
    if (value == null) {
      return null;
    }
    if (value.bitLength() >= Long.SIZE) {
      throw new BadValue("the number is too large for a Long");
    }
    return value.longValue();
  }

  @Override
  public @Nullable Double asDouble() {
    BigDecimal value = asBigDecimal();
    if (value == null) {
      return null;
    }
    double result = value.doubleValue();
    if (Double.isInfinite(result) || (result == 0 && value.signum() != 0)) {
      throw new BadValue("the number is out of a Double's range");
    }
    return result;
  }

  @Override
  public @Nullable BigInteger asBigInteger() {
    BigDecimal value = asBigDecimal();
    return value == null ? null : value.toBigInteger();
  }

  @Override
  public @Nullable BigDecimal asBigDecimal() {
    throw refuse("number");
  }

  @Override
  public @Nullable Date asDate() {
    throw refuse("date");
  }

  @Override
  public @Nullable Date asDate(String dateFormat) {
    return asDate();
  }

  @Override
  public byte @Nullable [] asBytes() {
    throw refuse("byte array");
  }

  @Override
  public @Nullable Boolean asBoolean() {
    throw refuse("boolean");
  }

  private BadValue refuse(String target) {
    return new BadValue("a " + getClass().getSimpleName() + " does not convert to a " + target);
  }

  static @Nullable BigDecimal parseNumber(@Nullable String text) {
    if (text == null) {
      return null;
    }
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new BadValue("the value is not a finite number");
    }
    if (Math.abs((long) number.scale()) > MAX_EXPONENT) {
      throw new BadValue("the number's exponent is too large");
    }
    return number;
  }

  static boolean isNonFinite(@Nullable String text) {
    return "NaN".equals(text) || "Infinity".equals(text) || "-Infinity".equals(text);
  }

  static @Nullable Boolean parseBoolean(@Nullable String text) {
    if (text == null) {
      return null;
    }
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new BadValue("the text is neither true nor false");
    }
    return Boolean.valueOf(text);
  }
}
