package io.dxtransform.memory;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * One statement's part of the JVM's budget, which is half of the heap. A statement that finds no
 * room fails and does not wait, since those that hold the rest may be waiting for room too.
 */
public final class MemoryReservation implements AutoCloseable {
  private static final long BUDGET = Runtime.getRuntime().maxMemory() / 2;

  /** Weak, so that a result which nobody closes stops counting once it has been collected. */
  private static final Set<MemoryReservation> OPEN = Collections.newSetFromMap(new WeakHashMap<>());

  private static volatile long reservedByAll;

  private final long maxMemory;
  private final String rows;
  private final String remedy;
  private volatile long reserved;
  private long buffers;

  /**
   * Starts empty.
   *
   * @param rows what is held, as the subject of an error message
   * @param remedy the start of a sentence that says how to hold less
   */
  public MemoryReservation(long maxMemory, String rows, String remedy) {
    this.maxMemory = maxMemory;
    this.rows = rows;
    this.remedy = remedy;
  }

  /** Says how many bytes of rows the statement holds now, and fails if that is too many. */
  public void hold(long bytes) throws SQLException {
    if (bytes > maxMemory) {
      throw exceeded("maxMemory (" + maxMemory + " bytes)", "raise maxMemory in the rules file");
    } else if (bytes + buffers > reserved) {
      grow(bytes + buffers);
    }
  }

  /**
   * Whether other statements hold so much of the JVM's budget that this one should use its disk.
   */
  boolean isCrowded() {
    return reservedByAll - reserved > BUDGET / 4;
  }

  /** About the most that {@link #hold} would accept now. */
  public long room() {
    return Math.min(maxMemory, BUDGET - reservedByAll + reserved - buffers);
  }

  /**
   * Says how many bytes go into copies that do not last, such as the real driver's batch of rows.
   * They count at the next {@link #hold}, against the JVM's budget and not against maxMemory.
   */
  public void setBuffers(long bytes) {
    buffers = bytes;
  }

  /** Gives back all but the bytes that are still held. */
  public void shrinkTo(long bytes) {
    synchronized (OPEN) {
      buffers = 0;
      resize(Math.min(bytes, reserved));
    }
  }

  private void grow(long needed) throws SQLException {
    // The spare part keeps most rows from taking the lock.
    long wanted = needed + needed / 32 + 1024;
    synchronized (OPEN) {
      if (reservedByAll - reserved + wanted > BUDGET) {
        reservedByAll = OPEN.stream().mapToLong(open -> open.reserved).sum();
      }
      if (reservedByAll - reserved + wanted > BUDGET) {
        throw exceeded(
            "what is left of half the Java heap, which all statements share",
            "give the JVM more memory");
      }
      OPEN.add(this);
      resize(wanted);
    }
  }

  private void resize(long bytes) {
    long others = reservedByAll - reserved;
    reservedByAll = others + bytes;
    reserved = bytes;
  }

  private SQLException exceeded(String bound, String otherRemedy) {
    return SqlState.LIMIT_EXCEEDED.error(
        rows + " take more than " + bound + ". " + remedy + ", or " + otherRemedy + ".");
  }

  /** Any thread may call this, and more than once. */
  @Override
  public void close() {
    if (reserved > 0) {
      synchronized (OPEN) {
        resize(0);
        OPEN.remove(this);
      }
    }
  }
}
