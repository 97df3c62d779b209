package com.alibaba.datax.common.element;

import io.dxtransform.value.Formats;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Binary data. */
public class BytesColumn extends PartialColumn {
  public BytesColumn() {
    this(null);
  }

  public BytesColumn(byte @Nullable [] bytes) {
    super(bytes == null ? null : bytes.clone(), Type.BYTES, bytes == null ? 0 : bytes.length);
  }

  @Override
  public byte @Nullable [] asBytes() {
    return (byte[]) getRawData();
  }

  @Override
  public @Nullable String asString() {
    byte[] bytes = asBytes();
    return bytes == null ? null : new String(bytes, Formats.current().encoding());
  }
}
