package com.alibaba.datax.transformer;

import com.alibaba.datax.common.element.Record;
import org.jspecify.annotations.Nullable;

/** A DataX plugin. */
public abstract class Transformer {
  private @Nullable String transformerName;

  public @Nullable String getTransformerName() {
    return transformerName;
  }

  public void setTransformerName(String transformerName) {
    this.transformerName = transformerName;
  }

  /**
   * Returns the row, or null to drop it.
   *
   * @param paras the Integer index of the step's column, then its {@code paras} as Strings
   */
  public abstract @Nullable Record evaluate(Record record, Object... paras);
}
