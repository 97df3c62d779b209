package io.dxtransform.catalog;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A relation's name as its catalog stores it. The schema is empty where the source has none. */
public final class Name {
  private final String schema;
  private final String name;

  public Name(String schema, String name) {
    this.schema = schema;
    this.name = name;
  }

  public String schema() {
    return schema;
  }

  public String name() {
    return name;
  }

  /** The name as a statement would write it. */
  public List<String> parts() {
    return schema.isEmpty() ? Collections.singletonList(name) : Arrays.asList(schema, name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name
        && schema.equals(((Name) other).schema)
        && name.equals(((Name) other).name);
  }

  @Override
  public int hashCode() {
    return 31 * schema.hashCode() + name.hashCode();
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
