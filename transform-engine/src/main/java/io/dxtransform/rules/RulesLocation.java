package io.dxtransform.rules;

import io.dxtransform.error.SqlState;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a rules file is: on disk, or inside a jar on the class path. */
final class RulesLocation {
  private static final String CLASSPATH = "classpath:";

  private final @Nullable Path file;
  private final @Nullable URL resource;

  private RulesLocation(@Nullable Path file, @Nullable URL resource) {
    this.file = file;
    this.resource = resource;
  }

  static RulesLocation of(String location, ClassLoader host) throws SQLException {
    try {
      if (!location.startsWith(CLASSPATH)) {
        return new RulesLocation(Paths.get(location).toAbsolutePath().normalize(), null);
      }
      String name = location.substring(CLASSPATH.length()).replaceFirst("^/+", "");
      ClassLoader context = Thread.currentThread().getContextClassLoader();
      URL url = context == null ? null : context.getResource(name);
      url = url == null ? host.getResource(name) : url;
      if (url == null) {
        throw SqlState.CANNOT_CONNECT.error(
            "The rules file " + name + " is not on the class path.");
      }
      return url.getProtocol().equals("file")
          ? new RulesLocation(Paths.get(url.toURI()), null)
          : new RulesLocation(null, url);
    } catch (InvalidPathException | URISyntaxException e) {
      throw SqlState.CANNOT_CONNECT.error("The rules file has a bad path: " + e.getMessage());
    }
  }

  String name() {
    return String.valueOf(file == null ? resource : file);
  }

  @Nullable Path folder() {
    return file == null ? null : file.getParent();
  }

  String read() throws IOException {
    return file == null ? read(Objects.requireNonNull(resource)) : TextFile.read(file);
  }

  /** Reads a file that the rules name. */
  String read(RulesNode name) {
    try {
      Path path = resolve(name);
      return resource == null || path.isAbsolute()
          ? TextFile.read(path)
          : read(new URL(resource, name.text()));
    } catch (IOException e) {
      throw name.error(resolve(name) + " " + TextFile.explain(e));
    }
  }

  private static String read(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    // A cached jar would stay open, and hide a new version of itself.
    connection.setUseCaches(false);
    try (InputStream in = connection.getInputStream()) {
      return TextFile.read(in, url.toString());
    }
  }

  /** A path that the rules give. For rules inside a jar it starts at the working directory. */
  Path resolve(RulesNode name) {
    try {
      String text = name.nonEmptyText();
      return file == null ? Paths.get(text) : file.resolveSibling(text);
    } catch (InvalidPathException e) {
      throw name.error("bad path: " + e.getReason());
    }
  }
}
