package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The WITH queries that a part of a statement can see. */
final class Scope {
  private final @Nullable Scope outer;
  private final Map<String, DottedName> declared = new HashMap<>(2);

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  void declare(DottedName name, Dialect dialect) {
    declared.put(dialect.columnKey(name.last().value()), name);
  }

  @Nullable DottedName find(DottedName name, Dialect dialect) {
    if (name.parts().size() > 1) {
      return null;
    }
    String key = dialect.columnKey(name.last().value());
    for (Scope scope = this; scope != null; scope = scope.outer) {
      DottedName found = scope.declared.get(key);
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
