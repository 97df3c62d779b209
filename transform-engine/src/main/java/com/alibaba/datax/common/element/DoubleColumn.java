package com.alibaba.datax.common.element;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A decimal or floating number, held as its exact text. */
public class DoubleColumn extends PartialColumn {
  public DoubleColumn() {
    this((String) null);
  }

  public DoubleColumn(@Nullable String text) {
    super(text, Type.DOUBLE, text == null ? 0 : text.length());
    if (!isNonFinite(text)) {
      parseNumber(text);
    }
  }

  public DoubleColumn(@Nullable Long value) {
    this(Objects.toString(value, null));
  }

  public DoubleColumn(@Nullable Integer value) {
    this(Objects.toString(value, null));
  }

  public DoubleColumn(@Nullable BigInteger value) {
    this(Objects.toString(value, null));
  }

  public DoubleColumn(@Nullable Double value) {
    this(withoutExponent(value));
  }

  public DoubleColumn(@Nullable Float value) {
    this(withoutExponent(value));
  }

  public DoubleColumn(@Nullable BigDecimal value) {
    this(value == null ? null : value.toPlainString());
  }

  private static @Nullable String withoutExponent(@Nullable Number value) {
    if (value == null) {
      return null;
    }
    String text = value.toString();
    return isNonFinite(text) ? text : new BigDecimal(text).toPlainString();
  }

  /** Whether the value is a number other than NaN and the infinities. */
  public boolean isFinite() {
    return getRawData() != null && !isNonFinite(asString());
  }

  @Override
  public @Nullable String asString() {
    return (String) getRawData();
  }

  @Override
  public @Nullable BigDecimal asBigDecimal() {
    return parseNumber(asString());
  }

  @Override
  public @Nullable Double asDouble() {
    return new StringColumn(asString()).asDouble();
  }
}
