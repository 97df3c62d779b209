package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Text files on the class path. */
final class Resources {
  private Resources() {}

  static String text(Class<?> neighbour, String name) throws IOException {
    try (InputStream bytes = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** The lines of one of this package's files, without blank ones and comments. */
  static List<String> lines(String name) throws IOException {
    return text(Resources.class, name)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  /** Whether letters such as {@code PHMY}, with which those lines start, include a database. */
  static boolean names(String letters, Engine engine) {
    return switch (engine) {
      case POSTGRES -> letters.contains("P");
      case H2 -> letters.contains("H");
      case MYSQL -> letters.contains("Y");
      case MARIADB -> letters.contains("M") || letters.contains("J");
      default -> letters.contains("M");
    };
  }
}
