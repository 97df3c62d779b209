package io.dxtransform.value.array;

import io.dxtransform.value.BadValue;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** H2's {@code [[a, null], [b]]}. It quotes nothing, so every comma ends an element. */
final class BracketSyntax implements ArraySyntax {
  private final int dimensions;

  BracketSyntax(int dimensions) {
    this.dimensions = dimensions;
  }

  @Override
  public ArrayColumn parse(String text) {
    return new ArrayColumn(text, elements(text.trim(), dimensions));
  }

  private static List<?> elements(String text, int dimensions) {
    if (!text.startsWith("[") || !text.endsWith("]")) {
      throw new BadValue("it is not an array");
    }
    List<@Nullable Object> elements = new ArrayList<>();
    if (StringUtils.isBlank(text.substring(1, text.length() - 1))) {
      return elements;
    }
    int start = 1;
    int depth = 0;
    for (int i = 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if (i == text.length() - 1 || (c == ',' && depth == 0)) {
        String item = text.substring(start, i).trim();
        boolean isNull = item.equalsIgnoreCase("null");
        elements.add(isNull ? null : dimensions > 1 ? elements(item, dimensions - 1) : item);
        start = i + 1;
      } else if (dimensions > 1 && (c == '[' || c == ']')) {
        depth += c == '[' ? 1 : -1;
      }
    }
    return elements;
  }

  @Override
  public String print(List<?> elements) {
    // A Java list prints in the same way.
    return elements.toString();
  }

  @Override
  public String print(boolean element) {
    return element ? "TRUE" : "FALSE";
  }
}
