package com.alibaba.datax.transformer;

import com.alibaba.datax.common.element.Record;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A DataX plugin that also takes its step's {@code context}. As in DataX, it is no Transformer. */
public abstract class ComplexTransformer {
  private @Nullable String name;

  /** Like {@link Transformer#evaluate}. The context is null if the step has none. */
  public abstract @Nullable Record evaluate(
      Record record, @Nullable Map<String, Object> context, Object... paras);

  public @Nullable String getTransformerName() {
    return name;
  }

  public void setTransformerName(String name) {
    this.name = name;
  }
}
