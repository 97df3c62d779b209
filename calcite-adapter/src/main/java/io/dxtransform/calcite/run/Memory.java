package io.dxtransform.calcite.run;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;

/** What one run holds. It stays within maxMemory, and all runs together within half the heap. */
public final class Memory {
  /** About what a hash table spends on an entry, with the object that is its key. */
  public static final int ENTRY = 112;

  private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 2;
  private static final long CHUNK = 1 << 16;
  private static final AtomicLong RESERVED_BY_ALL = new AtomicLong();

  private final long limit;
  private final AtomicLong reserved = new AtomicLong();
  private long used;

  Memory(long limit) {
    this.limit = limit;
  }

  Share share() {
    return new Share();
  }

  private void take(long bytes) throws SQLException {
    used += bytes;
    if (used > limit) {
      throw exceeded("maxMemory (" + limit + " bytes)", "raise maxMemory in the rules file");
    }
    if (used > reserved.get()) {
      long more = used - reserved.get() + CHUNK;
      reserved.addAndGet(more);
      if (RESERVED_BY_ALL.addAndGet(more) > HEAP_SHARE) {
        throw exceeded("half of the JVM's heap", "give the JVM more memory");
      }
    }
  }

  private static SQLException exceeded(String bound, String remedy) {
    return SqlState.LIMIT_EXCEEDED.error(
        "The rows to be joined, sorted or grouped take more than "
            + bound
            + ". Select fewer rows or columns, or "
            + remedy
            + ".");
  }

  void releaseAll() {
    RESERVED_BY_ALL.addAndGet(-reserved.getAndSet(0));
  }

  /** What one operator holds. */
  public final class Share {
    private long held;

    /** Accounts for more bytes, or for fewer if the number is negative. */
    public void take(long bytes) throws SQLException {
      held += bytes;
      Memory.this.take(bytes);
    }

    public void release() {
      used -= held;
      held = 0;
    }
  }
}
