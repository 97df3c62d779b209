package com.alibaba.datax.common.element;

import com.alibaba.fastjson2.JSON;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One value of a row. Every conversion gives null for NULL, and throws if it is impossible. */
public abstract class Column {
  private Type type;
  private @Nullable Object rawData;
  private int byteSize;
  private @Nullable String name;

  /** The kinds of value. */
  public enum Type {
    BAD,
    NULL,
    INT,
    LONG,
    DOUBLE,
    STRING,
    BOOL,
    DATE,
    BYTES
  }

  public Column(@Nullable Object rawData, Type type, int byteSize) {
    this.rawData = rawData;
    this.type = type;
    this.byteSize = byteSize;
  }

  public @Nullable Object getRawData() {
    return rawData;
  }

  protected void setRawData(@Nullable Object rawData) {
    this.rawData = rawData;
  }

  public Type getType() {
    return type;
  }

  protected void setType(Type type) {
    this.type = type;
  }

  public int getByteSize() {
    return byteSize;
  }

  protected void setByteSize(int byteSize) {
    this.byteSize = byteSize;
  }

  /** The name under which a record last handed this value out; null if none has. */
  public @Nullable String getName() {
    return name;
  }

  /** Labels the value. It renames nothing in the table. */
  public void setName(String name) {
    this.name = name;
  }

  public abstract @Nullable Long asLong();

  public abstract @Nullable Double asDouble();

  public abstract @Nullable String asString();

  public abstract @Nullable Date asDate();

  public abstract @Nullable Date asDate(String dateFormat);

  public abstract byte @Nullable [] asBytes();

  public abstract @Nullable Boolean asBoolean();

  public abstract @Nullable BigDecimal asBigDecimal();

  public abstract @Nullable BigInteger asBigInteger();

  @Override
  public String toString() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("byteSize", byteSize);
    fields.put("rawData", rawData);
    fields.put("type", type.name());
    return JSON.toJSONString(fields);
  }
}
