package com.alibaba.datax.common.element;

import io.dxtransform.value.Formats;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Text, and any SQL type that has no Column of its own. */
public class StringColumn extends PartialColumn {
  public StringColumn() {
    this(null);
  }

  public StringColumn(@Nullable String text) {
    super(text, Type.STRING, text == null ? 0 : text.length());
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
    String text = asString();
    return text != null && isNonFinite(text) ? Double.valueOf(text) : super.asDouble();
  }

  @Override
  public @Nullable Boolean asBoolean() {
    return parseBoolean(asString());
  }

  @Override
  public @Nullable Date asDate() {
    String text = asString();
    Formats formats = Formats.current();
    return text == null ? null : formats.parse(text, formats.zone());
  }

  @Override
  public @Nullable Date asDate(String dateFormat) {
    String text = asString();
    return text == null ? null : Formats.current().parse(text, dateFormat);
  }

  @Override
  public byte @Nullable [] asBytes() {
    String text = asString();
    return text == null ? null : text.getBytes(Formats.current().encoding());
  }
}
