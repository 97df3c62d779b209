package com.alibaba.datax.common.element;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** An integer of any size, held as a BigInteger. */
public class LongColumn extends PartialColumn {
  public LongColumn() {
    this((BigInteger) null);
  }

  /** Drops any fraction. */
  public LongColumn(@Nullable String text) {
    this(new StringColumn(text).asBigInteger());
  }

  public LongColumn(@Nullable Long value) {
    this(value == null ? null : BigInteger.valueOf(value));
  }

  public LongColumn(@Nullable Integer value) {
    this(value == null ? null : BigInteger.valueOf(value));
  }

  public LongColumn(@Nullable BigInteger value) {
    super(value, Type.LONG, value == null ? 0 : Long.BYTES);
  }

  @Override
  public @Nullable BigInteger asBigInteger() {
    return (BigInteger) getRawData();
  }

  @Override
  public @Nullable BigDecimal asBigDecimal() {
    BigInteger value = asBigInteger();
    return value == null ? null : new BigDecimal(value);
  }

  @Override
  public @Nullable String asString() {
    BigInteger value = asBigInteger();
    if (value == null) {
      return null;
    }
    // BigInteger.toString is many times slower.
    return value.bitLength() < Long.SIZE ? Long.toString(value.longValue()) : value.toString();
  }

  @Override
  public @Nullable Boolean asBoolean() {
    BigInteger value = asBigInteger();
    return value == null ? null : value.signum() != 0;
  }

  @Override
  public @Nullable Date asDate() {
    Long millis = asLong();
    return millis == null ? null : new Date(millis);
  }
}
