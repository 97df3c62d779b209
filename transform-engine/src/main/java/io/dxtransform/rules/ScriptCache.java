package io.dxtransform.rules;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Unloadable;
import java.util.AbstractMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The compiled scripts of one rules file, each under its place in the file. */
final class ScriptCache {
  /** Each script, with the input from which it was compiled. */
  private final Map<String, Map.Entry<Object, Object>> scripts = new ConcurrentHashMap<>();

  synchronized Object get(RulesNode place, Object input, Supplier<?> compiler) {
    Map.Entry<Object, Object> entry = scripts.get(place.path());
    if (entry == null || !entry.getKey().equals(input)) {
      entry = new AbstractMap.SimpleImmutableEntry<>(input, compiler.get());
      unload(scripts.put(place.path(), entry));
    }
    return entry.getValue();
  }

  void unloadAll() {
    scripts.values().forEach(ScriptCache::unload);
  }

  private static void unload(Map.@Nullable Entry<Object, Object> script) {
    if (script != null && script.getValue() instanceof Unloadable) {
      ((Unloadable) script.getValue()).unload();
    }
  }
}
