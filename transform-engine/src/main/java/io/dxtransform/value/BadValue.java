package io.dxtransform.value;

import com.alibaba.datax.common.exception.DataXException;

/** Says why a value cannot be used. Its message never quotes the value, so logs may show it. */
public final class BadValue extends DataXException {
  private static final long serialVersionUID = 1;

  public BadValue(String why) {
    super(why);
  }
}
