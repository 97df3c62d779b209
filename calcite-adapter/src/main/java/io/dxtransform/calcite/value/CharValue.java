package io.dxtransform.calcite.value;

import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The value of a CHAR column, whose trailing spaces show but do not count. */
public final class CharValue {
  private final String shown;
  private final String text;

  public CharValue(String shown) {
    this.shown = shown;
    this.text = StringUtils.stripEnd(shown, " ");
  }

  public String shown() {
    return shown;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CharValue && text.equals(((CharValue) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
