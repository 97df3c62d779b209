package io.dxtransform.calcite.run;

import io.dxtransform.error.SqlCloseable;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.memory.SpillFile;
import java.sql.SQLException;

/**
 * Counts the bytes that one query's operators hold, against {@code maxMemory}, and owns the file to
 * which they spill.
 */
final class QueryMemory {
  /** About what a hash table spends on an entry, with the object that is its key. */
  static final int ENTRY = 112;

  private static final String ROWS = "The rows to be joined, sorted or grouped";
  private static final String REMEDY = "Select fewer rows or columns";

  /** So few bytes are not worth a trip to the disk, nor the lock on the JVM's budget. */
  private static final long FEW_BYTES = 256 << 10;

  private final MemoryReservation reservation;
  private final SpillFile file;

  /** What an operator holds however little is left. */
  private final long guaranteed;

  private long used;
  private long overhead;

  QueryMemory(long maxMemory, long maxDisk) {
    reservation = new MemoryReservation(maxMemory, ROWS, REMEDY);
    file = new SpillFile(maxDisk, ROWS, REMEDY);
    guaranteed = maxDisk == 0 ? Long.MAX_VALUE : Math.min(maxMemory / 64, FEW_BYTES);
  }

  Share share() {
    return new Share();
  }

  SpillFile file() {
    return file;
  }

  void releaseAll() {
    reservation.close();
    file.close();
  }

  /** What one operator holds. */
  final class Share implements SqlCloseable {
    private long held;
    private long heldOverhead;

    /**
     * Accounts for more bytes, or for fewer if the number is negative. Fails if they do not fit.
     */
    void take(long bytes) throws SQLException {
      held += bytes;
      used += bytes;
      reservation.setBuffers(overhead);
      reservation.hold(used);
    }

    /**
     * Accounts for more bytes, or says that the operator should spill. It may hold half of what the
     * others leave, so that those after it find room too.
     */
    boolean tryTake(long bytes) throws SQLException {
      long wanted = held + bytes;
      boolean fits = wanted <= guaranteed || wanted <= reservation.room() - used - bytes;
      if (fits) {
        take(bytes);
      }
      return fits;
    }

    /** Accounts for what finds spilled rows again. It counts against the JVM's budget alone. */
    void takeOverhead(long bytes) throws SQLException {
      heldOverhead += bytes;
      overhead += bytes;
      take(0);
    }

    /** Gives everything back. The share can be used again. */
    @Override
    public void close() {
      used -= held;
      overhead -= heldOverhead;
      if (held > FEW_BYTES) {
        reservation.shrinkTo(used + overhead);
      }
      held = 0;
      heldOverhead = 0;
    }
  }
}
