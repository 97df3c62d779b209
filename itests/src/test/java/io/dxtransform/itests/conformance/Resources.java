package io.dxtransform.itests.conformance;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Text files on the class path. */
final class Resources {
  private Resources() {}

  static String text(Class<?> neighbour, String name) throws IOException {
    try (InputStream bytes = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
