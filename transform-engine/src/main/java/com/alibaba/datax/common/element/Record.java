package com.alibaba.datax.common.element;

import io.dxtransform.value.BadValue;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row, as a script or plugin sees it. Indexes count from 0. */
public interface Record {
  void addColumn(@Nullable Column column);

  void setColumn(int index, @Nullable Column column);

  /** Only the record that a step is given knows names. */
  default void setColumn(String name, @Nullable Column column) {
    throw new BadValue("a new record has no column names");
  }

  /** Null when the index is out of range. */
  @Nullable Column getColumn(int index);

  /** Only the record that a step is given knows names. */
  default @Nullable Column getColumn(String name) {
    throw new BadValue("a new record has no column names");
  }

  int getColumnNumber();

  default int getByteSize() {
    int size = 0;
    for (int i = 0; i < getColumnNumber(); i++) {
      Column column = getColumn(i);
      size += column == null ? 0 : column.getByteSize();
    }
    return size;
  }

  /** An estimate: the data, and a header for the record and for each column. */
  default int getMemorySize() {
    return getByteSize() + 32 * (getColumnNumber() + 1);
  }

  @Nullable Map<String, String> getMeta();

  void setMeta(@Nullable Map<String, String> meta);
}
