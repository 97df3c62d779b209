package io.dxtransform.value;

import com.alibaba.datax.common.element.StringColumn;

/**
 * The source's own text of a JSON value, in which steps have only replaced or removed values. Its
 * keys are still in the source's order and spacing, so it need not be printed afresh.
 */
public final class EditedJson extends StringColumn {
  public EditedJson(String text) {
    super(text);
  }
}
