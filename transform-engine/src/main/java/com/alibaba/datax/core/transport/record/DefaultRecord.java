package com.alibaba.datax.core.transport.record;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.Record;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row that a step builds from nothing and returns in place of the one that it was given. */
public class DefaultRecord implements Record {
  private final List<@Nullable Column> columns = new ArrayList<>();
  private @Nullable Map<String, String> meta;

  @Override
  public void addColumn(@Nullable Column column) {
    columns.add(column);
  }

  @Override
  public void setColumn(int index, @Nullable Column column) {
    while (columns.size() <= index) {
      columns.add(null);
    }
    columns.set(index, column);
  }

  @Override
  public @Nullable Column getColumn(int index) {
    return index < 0 || index >= columns.size() ? null : columns.get(index);
  }

  @Override
  public int getColumnNumber() {
    return columns.size();
  }

  @Override
  public @Nullable Map<String, String> getMeta() {
    return meta;
  }

  @Override
  public void setMeta(@Nullable Map<String, String> meta) {
    this.meta = meta;
  }

  @Override
  public String toString() {
    return "{\"data\":" + columns + ",\"size\":" + columns.size() + "}";
  }
}
