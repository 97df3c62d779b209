package io.dxtransform.memory;

import io.dxtransform.error.SqlAction;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * Holds the blocks of one execution's stages: the first ones in memory, and the rest in a temporary
 * file. Closing it frees both.
 */
public final class BlockStore implements AutoCloseable {
  private static final int SMALLEST_BLOCK = 1 << 14;
  private static final int LARGEST_BLOCK = 1 << 21;
  private static final String ROWS = "The staged rows";
  private static final String REMEDY = "Narrow the query by columns that no step changes";

  private final MemoryReservation memory;
  private final SpillFile file;
  private final SqlAction requireRunning;
  private final long share;
  private final boolean hasDisk;
  private boolean maySpill;
  private boolean overflowed;
  private long inMemory;

  /** The action fails once the statement has been stopped, which ends the sending of a file. */
  public BlockStore(long maxMemory, long maxDisk, SqlAction requireRunning) {
    this.memory = new MemoryReservation(maxMemory, ROWS, REMEDY);
    this.file = new SpillFile(maxDisk, ROWS, REMEDY);
    this.requireRunning = requireRunning;
    this.share = Math.min(maxMemory, Runtime.getRuntime().maxMemory() / 2);
    this.hasDisk = maxDisk > 0;
  }

  /** For stages that stay empty. */
  public static BlockStore unused() {
    return new BlockStore(0, 0, () -> {});
  }

  /** About how many bytes a stage should gather before it adds them. */
  public int blockSize() {
    return (int) Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, share / 64));
  }

  /** How many bytes of rows may wait in memory to be grouped or sorted, as things are now. */
  public long workingMemory() {
    return memory.isCrowded() ? blockSize() : share / 4;
  }

  /** Says whether the blocks that come next may go to the file. At first they may not. */
  public void allowSpilling(boolean allowed) {
    maySpill = allowed && hasDisk;
  }

  /** Keeps a copy of the first bytes of an array. */
  public SpillFile.Block add(byte[] bytes, int length) throws SQLException {
    overflowed |= inMemory + length > workingMemory();
    SpillFile.Block spilled = maySpill && overflowed ? file.append(bytes, length) : null;
    byte[] copy = Arrays.copyOf(bytes, spilled == null ? length : 0);
    inMemory += copy.length;
    return new SpillFile.Block() {
      @Override
      public int length() {
        return length;
      }

      @Override
      public byte[] read() throws SQLException {
        requireRunning.run();
        return spilled == null ? copy : spilled.read();
      }
    };
  }

  /** The reservation that counts the blocks, for a scan to add its buffers to. */
  public MemoryReservation memory() {
    return memory;
  }

  /** Says how many bytes of rows are held besides the blocks, and fails if that is too many. */
  public void hold(long bytes) throws SQLException {
    memory.hold(inMemory + bytes);
  }

  /** Gives back all but the blocks and this many bytes. */
  public void shrinkTo(long bytes) {
    memory.shrinkTo(inMemory + bytes);
  }

  @Override
  public void close() {
    memory.close();
    file.close();
  }
}
