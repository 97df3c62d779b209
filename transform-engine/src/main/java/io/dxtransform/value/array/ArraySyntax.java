package io.dxtransform.value.array;

import java.util.List;

/** One database's text for arrays. An element is a String, null, or the list of an inner array. */
interface ArraySyntax {
  /** Throws BadValue unless the database would read the text as an array. */
  ArrayColumn parse(String text);

  String print(List<?> elements);

  String print(boolean element);
}
