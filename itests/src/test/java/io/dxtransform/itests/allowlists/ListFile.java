package io.dxtransform.itests.allowlists;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;

/** One allow-list of the packaged jar. Names come in lower case. */
record ListFile(String text) {
  static ListFile of(Engine engine, String kind) {
    String dialect = engine.isMySqlFamily() ? "mysql" : engine.name().toLowerCase(Locale.ROOT);
    String path = "DXTRANSFORM-INF/io/dxtransform/dialect/" + dialect + "/" + kind + ".txt";
    try (ZipFile jar = new ZipFile(Project.jar().toFile())) {
      byte[] bytes = jar.getInputStream(jar.getEntry(path)).readAllBytes();
      return new ListFile(new String(bytes, StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Set<String> names() {
    return text.lines()
        .filter(line -> !line.startsWith("#") && !line.isEmpty())
        .flatMap(line -> Arrays.stream(line.toLowerCase(Locale.ROOT).split(" ")))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** All but the groups that are headed as belonging to servers which the tests do not have. */
  Set<String> namesOfTestedServers() {
    return new ListFile(text.replaceAll("(?s)# (Other releases|Extensions):.*?\n\n", "")).names();
  }
}
