package io.dxtransform.gateway.reload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that is read from files, and read again when one changes. A broken edit leaves it. */
public final class WatchedFiles<T> {
  /** Reads the value. Its failure says which file is at fault. */
  public interface Loader<T> {
    T load() throws IOException;
  }

  private final String what;
  private final List<Path> files;
  private final Loader<T> loader;
  private final ReloadLog log;
  private List<Stamp> stamps;
  private volatile T value;

  /** Fails if the first reading does. */
  public WatchedFiles(String what, List<Path> files, Loader<T> loader, ReloadLog log)
      throws IOException {
    this.what = what;
    this.files = files;
    this.loader = loader;
    this.log = log;
    stamps = stampsOf(files);
    value = loader.load();
    log.firstLoaded(what);
  }

  /** The last good value. It touches no file and takes no lock. */
  public T current() {
    return value;
  }

  /** Looks at the files first. */
  public synchronized T refresh() {
    List<Stamp> now = stampsOf(files);
    if (!now.equals(stamps)) {
      stamps = now;
      try {
        value = loader.load();
        log.reloaded(what);
      } catch (IOException e) {
        log.failed(what, String.valueOf(e.getMessage()));
      }
    }
    return value;
  }

  private static List<Stamp> stampsOf(List<Path> files) {
    return files.stream().map(Stamp::of).toList();
  }

  /** The key tells of a save by rename, and of a link that leads to another file. */
  private record Stamp(
      @Nullable Object key, @Nullable FileTime modified, long size, boolean readable) {
    static Stamp of(Path file) {
      try {
        BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
        return new Stamp(
            found.fileKey(), found.lastModifiedTime(), found.size(), Files.isReadable(file));
      } catch (IOException e) {
        return new Stamp(null, null, 0, false);
      }
    }
  }
}
