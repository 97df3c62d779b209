package io.dxtransform.value.array;

import com.alibaba.datax.common.element.StringColumn;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An array's text, which is all that scripts see, together with its elements. */
public final class ArrayColumn extends StringColumn {
  final String bounds;
  final List<?> elements;

  /** The bounds are PostgreSQL's {@code [0:1]=}, or empty. */
  ArrayColumn(String text, String bounds, List<?> elements) {
    super(text);
    this.bounds = bounds;
    this.elements = elements;
  }

  /** For a source whose text cannot be parsed back. An element is a String, null or such a list. */
  public ArrayColumn(String text, List<?> elements) {
    this(text, "", elements);
  }

  /** The elements as nested Object arrays, with each text that is not NULL converted. */
  public @Nullable Object[] toArray(Function<String, ?> convert) {
    return toArray(elements, convert);
  }

  private static @Nullable Object[] toArray(List<?> items, Function<String, ?> convert) {
    @Nullable Object[] array = items.toArray();
    for (int i = 0; i < array.length; i++) {
      Object item = array[i];
      if (item instanceof List) {
        array[i] = toArray((List<?>) item, convert);
      } else if (item != null) {
        array[i] = convert.apply((String) item);
      }
    }
    return array;
  }
}
