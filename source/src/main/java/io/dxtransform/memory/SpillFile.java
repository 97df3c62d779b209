package io.dxtransform.memory;

import io.dxtransform.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One statement's temporary file, for blocks of bytes that do not fit in memory. It is made at the
 * first block, and only its owner can read it. It loses its name as it is opened (on Windows, as it
 * is closed), so not even a killed process leaves it behind. Callers must write no raw value of a
 * changed column to it.
 */
public final class SpillFile implements AutoCloseable {
  /** A channel copies each buffer into native memory of the same size, which its thread keeps. */
  private static final int SLICE = 1 << 16;

  private final long maxDisk;
  private final String rows;
  private final String remedy;
  private @Nullable FileChannel channel;
  private long size;
  private boolean closed;

  /** Bytes that were put aside. They can be read any number of times, until their owner closes. */
  public interface Block {
    int length();

    /** The caller must not change the array. */
    byte[] read() throws SQLException;
  }

  /**
   * Touches no disk yet.
   *
   * @param rows what is held, as the subject of an error message
   * @param remedy the start of a sentence that says how to hold less
   */
  public SpillFile(long maxDisk, String rows, String remedy) {
    this.maxDisk = maxDisk;
    this.rows = rows;
    this.remedy = remedy;
  }

  /** Writes the first bytes of an array, and fails if the file would grow beyond maxDisk. */
  public synchronized Block append(byte[] bytes, int length) throws SQLException {
    if (length > maxDisk - size) {
      throw SqlState.LIMIT_EXCEEDED.error(
          String.format(
              "%s take more than maxMemory leaves them and maxDisk (%s bytes). %s, or raise maxDisk"
                  + " in the rules file.",
              rows, maxDisk, remedy));
    }
    long start = size;
    transfer(bytes, length, start, true);
    size += length;
    return new Block() {
      @Override
      public int length() {
        return length;
      }

      @Override
      public byte[] read() throws SQLException {
        byte[] block = new byte[length];
        transfer(block, length, start, false);
        return block;
      }
    };
  }

  private synchronized void transfer(byte[] bytes, int length, long start, boolean writes)
      throws SQLException {
    if (closed) {
      throw SqlState.WRONG_STATE.error("The statement's temporary file is closed.");
    }
    // A channel closes itself on a thread whose interrupt is pending, which a socket does not.
    boolean interrupted = Thread.interrupted();
    try {
      channel = channel == null ? create() : channel;
      for (int done = 0; done < length; ) {
        ByteBuffer slice = ByteBuffer.wrap(bytes, done, Math.min(SLICE, length - done));
        int count = writes ? channel.write(slice, start + done) : channel.read(slice, start + done);
        if (count < 0) {
          throw new EOFException();
        }
        done += count;
      }
    } catch (IOException e) {
      throw SqlState.LIMIT_EXCEEDED.error(
          String.format(
              "%s need a temporary file, which failed: %s. %s, or point java.io.tmpdir at a folder"
                  + " with room.",
              rows, e, remedy),
          e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static FileChannel create() throws IOException {
    Path path = Paths.get(System.getProperty("java.io.tmpdir"), "dxtransform-" + UUID.randomUUID());
    // On Windows the temporary folder is the user's own, and the file inherits its rights.
    FileAttribute<?>[] ownerOnly =
        path.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    return FileChannel.open(
        path,
        EnumSet.of(
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE),
        ownerOnly);
  }

  /** Frees the disk space. Any thread may call this, and more than once. */
  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A temporary file did not close", e);
    }
  }
}
