package com.alibaba.datax.common.element;

import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** True or false. */
public class BoolColumn extends PartialColumn {
  public BoolColumn() {
    this((Boolean) null);
  }

  public BoolColumn(@Nullable String text) {
    this(parseBoolean(text));
  }

  public BoolColumn(@Nullable Boolean value) {
    super(value, Type.BOOL, 1);
  }

  @Override
  public @Nullable Boolean asBoolean() {
    return (Boolean) getRawData();
  }

  @Override
  public @Nullable String asString() {
    return Objects.toString(getRawData(), null);
  }

  @Override
  public @Nullable BigDecimal asBigDecimal() {
    Boolean value = asBoolean();
    if (value == null) {
      return null;
    }
    return value ? BigDecimal.ONE : BigDecimal.ZERO;
  }
}
