package io.dxtransform.step.plugins;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.usercode.ContextLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** One class loader for each set of plugin folders, kept until one of their jars changes. */
final class PluginLoaders {
  private static final Map<List<Path>, Map.Entry<String, ClassLoader>> LOADERS = new HashMap<>();

  private PluginLoaders() {}

  /**
   * Loads the jars down to a depth of folders. A replaced loader is left open for the connections
   * that use it, and is collected after them.
   */
  static synchronized ClassLoader of(List<Path> folders, int depth, RulesNode place) {
    List<URL> urls = new ArrayList<>();
    StringBuilder stamp = new StringBuilder();
    for (Path folder : folders) {
      try (Stream<Path> files = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
        for (Path jar : files.filter(PluginLoaders::isJar).sorted().toArray(Path[]::new)) {
          requireReadable(jar, place);
          urls.add(jar.toUri().toURL());
          stamp.append(jar).append(Files.getLastModifiedTime(jar)).append(Files.size(jar));
        }
      } catch (IOException | UncheckedIOException e) {
        throw place.error(folder + " cannot be read (" + e + ")");
      }
    }
    Map.Entry<String, ClassLoader> known = LOADERS.get(folders);
    if (known == null || !known.getKey().contentEquals(stamp)) {
      ClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), ContextLoader.engine());
      known = new AbstractMap.SimpleImmutableEntry<>(stamp.toString(), loader);
      LOADERS.put(folders, known);
    }
    return known.getValue();
  }

  private static boolean isJar(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".jar") && Files.isRegularFile(file);
  }

  /** A class loader would skip a damaged jar without a word. */
  private static void requireReadable(Path jar, RulesNode place) {
    try {
      new ZipFile(jar.toFile()).close();
    } catch (IOException e) {
      throw place.error(jar + " is not a readable jar (" + e.getMessage() + ")");
    }
  }
}
