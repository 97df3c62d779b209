package io.dxtransform.audit;

import io.dxtransform.error.SqlState;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A file that several connections and processes append lines to. Each line is one write in append
 * mode, which the system keeps whole. A stream is used because an interrupt would close a channel.
 */
final class AuditFile {
  /**
   * How often it looks whether the file has been rotated. Doing so for each line would cost more
   * than writing it.
   */
  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private final Path path;
  private @Nullable OutputStream out;
  private @Nullable Object identity;
  private long checkedNanos;
  private boolean closed;

  AuditFile(Path path) {
    this.path = path.toAbsolutePath();
  }

  synchronized void append(String line) throws SQLException {
    try {
      current().write(line.getBytes(StandardCharsets.UTF_8));
      // Where files have no identity, as on Windows, an open one cannot be rotated.
      if (identity == null || closed) {
        release();
      }
    } catch (IOException e) {
      throw SqlState.LOG_FAILED.error("The audit log " + path + " cannot be written: " + e, e);
    }
  }

  private OutputStream current() throws IOException {
    long now = System.nanoTime();
    if (out != null && now - checkedNanos < CHECK_NANOS) {
      return out;
    }
    checkedNanos = now;
    Object found = identity();
    if (out == null || found == null || !found.equals(identity)) {
      release();
      Path folder = path.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      // If the file is replaced between the look and the opening, the next look opens it again.
      identity = found;
      out = new FileOutputStream(path.toFile(), true);
    }
    return out;
  }

  private @Nullable Object identity() throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private void release() throws IOException {
    OutputStream open = out;
    out = null;
    if (open != null) {
      open.close();
    }
  }

  synchronized void close() throws IOException {
    closed = true;
    release();
  }
}
