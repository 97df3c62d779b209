package io.dxtransform.chain;

import io.dxtransform.error.SqlState;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Where dirty rows are recorded: a file of JSON lines, or java.util.logging. */
final class DirtyLog {
  private final @Nullable Path path;

  DirtyLog(@Nullable Path path) {
    this.path = path == null ? null : path.toAbsolutePath();
  }

  /**
   * Appends the line in one write, which the system keeps whole among other threads and processes.
   * The file is open only for that write, so it can be rotated at any time. A stream is used
   * because an interrupt would close a channel.
   */
  void write(String line) throws SQLException {
    if (path == null) {
      Logger.getLogger("io.dxtransform.dirty").warning(line);
      return;
    }
    try {
      Path folder = path.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      try (OutputStream out = new FileOutputStream(path.toFile(), true)) {
        out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      throw SqlState.LOG_FAILED.error("The dirty log " + path + " cannot be written: " + e, e);
    }
  }
}
