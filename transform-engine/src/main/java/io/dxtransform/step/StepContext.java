package io.dxtransform.step;

import io.dxtransform.rules.expression.Templates;
import io.dxtransform.rules.json.RulesNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a script or plugin needs from the rules file and the connection. */
public interface StepContext {
  /** Reads a file that the rules name. A relative name starts at the rules file. */
  String read(RulesNode name);

  /** The rules file's folder; null if the file is inside a jar. */
  @Nullable Path folder();

  /** The loader of the program that uses the driver. */
  ClassLoader host();

  Templates templates();

  /** What a script with this code sees as {@code vars}. */
  Map<String, Object> scriptVariables(String code, RulesNode place);

  /**
   * Reads something outside the rules file, such as a script's file or a plugin's class. Each later
   * connect reads it again, and shares the steps only if it gets an equal value.
   */
  <T> T external(Function<StepContext, T> reader);

  /** Caches a compiled script for all connections, until the file or the input changes. */
  <T> T shared(RulesNode place, Object input, Class<T> type, Supplier<T> maker);
}
