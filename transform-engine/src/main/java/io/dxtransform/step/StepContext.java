package io.dxtransform.step;

import io.dxtransform.rules.expression.Templates;
import io.dxtransform.rules.json.RulesNode;
import java.nio.file.Path;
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

  /** Caches a compiled script for all connections, until the file or the input changes. */
  <T> T shared(RulesNode place, Object input, Class<T> type, Supplier<T> maker);
}
