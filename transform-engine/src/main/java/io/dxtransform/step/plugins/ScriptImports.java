package io.dxtransform.step.plugins;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The classes that a script can import: the engine's, then those of the jars in {@code lib} beside
 * the rules, then the host's. The host's resources stay hidden, since a host with a Groovy of its
 * own would register that one's extensions with ours.
 */
public final class ScriptImports extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final ClassLoader host;

  private ScriptImports(ClassLoader libraries, ClassLoader host) {
    super(libraries);
    this.host = host;
  }

  /** The place is the script's. The loader's parent stays the same until a jar in lib changes. */
  public static ClassLoader of(StepContext context, RulesNode place) {
    return new ScriptImports(
        context.external(now -> libraries(now.folder(), place)), context.host());
  }

  private static ClassLoader libraries(@Nullable Path rules, RulesNode place) {
    List<Path> folders =
        rules != null && Files.isDirectory(rules.resolve("lib"))
            ? Collections.singletonList(rules.resolve("lib"))
            : Collections.emptyList();
    return PluginLoaders.of(folders, 1, place);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    return host.loadClass(name);
  }
}
