package io.dxtransform.calcite.run;

import com.google.common.primitives.Ints;
import io.dxtransform.calcite.value.RowCodec;
import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.SpillFile;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of rows in the query's temporary file. */
final class SpilledRows implements SqlCloseable {
  /** Small, because a lookup by key reads a whole block for one row. */
  static final int BLOCK_BYTES = 8 << 10;

  /** What stays in memory for each block. */
  private static final int DIRECTORY_BYTES = 56;

  private final QueryContext context;
  private final QueryMemory.Share share;
  private final List<SpillFile.Block> blocks = new ArrayList<>();

  /** The number of each block's first row, and then that of the first row not yet written. */
  private int[] firstRows = new int[2];

  /** The block being filled. Each row follows its length in bytes. */
  private ByteBuffer unwritten = ByteBuffer.allocate(0);

  private int size;

  SpilledRows(QueryContext context) {
    this.context = context;
    this.share = context.share();
  }

  void add(@Nullable Object[] row) throws SQLException {
    long room = unwritten.position() + Integer.BYTES + SqlValues.size(row);
    if (size == Integer.MAX_VALUE || room > Integer.MAX_VALUE - BLOCK_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A join, sort or grouping cannot hold 2^31 rows, or a row of 2 GB. Select fewer rows or columns.");
    } else if (room > unwritten.capacity()) {
      unwritten =
          ByteBuffer.allocate((int) room + BLOCK_BYTES)
              .put(unwritten.array(), 0, unwritten.position());
    }
    int start = unwritten.position();
    RowCodec.write(row, unwritten.putInt(0));
    unwritten.putInt(start, unwritten.position() - start);
    size++;
    if (unwritten.position() >= BLOCK_BYTES) {
      writeBlock();
    }
  }

  private void writeBlock() throws SQLException {
    context.checkRunning();
    blocks.add(context.spillFile().append(unwritten.array(), unwritten.position()));
    share.takeOverhead(DIRECTORY_BYTES);
    firstRows = Ints.ensureCapacity(firstRows, blocks.size() + 1, blocks.size() / 2);
    firstRows[blocks.size()] = size;
    unwritten = ByteBuffer.wrap(unwritten.array());
  }

  int size() {
    return size;
  }

  /** A reader that keeps so many blocks in memory: one for each place at which it reads. */
  Reader reader(int cachedBlocks) {
    return new Reader(cachedBlocks);
  }

  @Override
  public void close() {
    blocks.clear();
    share.close();
  }

  /** Reads rows by their numbers. */
  final class Reader {
    private final @Nullable LoadedBlock[] cache;
    private int oldest;

    private Reader(int cachedBlocks) {
      cache = new LoadedBlock[cachedBlocks];
    }

    @Nullable Object[] get(int row) throws SQLException {
      for (LoadedBlock block : cache) {
        if (block != null && block.contains(row)) {
          return block.get(row);
        }
      }
      context.checkRunning();
      if (row >= firstRows[blocks.size()]) {
        writeBlock();
      }
      int found = Arrays.binarySearch(firstRows, 0, blocks.size(), row);
      int number = found >= 0 ? found : -found - 2;
      LoadedBlock block =
          new LoadedBlock(blocks.get(number).read(), firstRows[number], firstRows[number + 1]);
      cache[oldest] = block;
      oldest = (oldest + 1) % cache.length;
      return block.get(row);
    }
  }

  /** A block in memory. A row is decoded only when it is asked for. */
  private static final class LoadedBlock {
    private final byte[] bytes;
    private final int firstRow;
    private final int[] starts;

    LoadedBlock(byte[] bytes, int firstRow, int endRow) {
      this.bytes = bytes;
      this.firstRow = firstRow;
      this.starts = new int[endRow - firstRow];
      ByteBuffer lengths = ByteBuffer.wrap(bytes);
      for (int i = 1; i < starts.length; i++) {
        starts[i] = starts[i - 1] + lengths.getInt(starts[i - 1]);
      }
    }

    boolean contains(int row) {
      return row >= firstRow && row - firstRow < starts.length;
    }

    @Nullable Object[] get(int row) {
      int start = starts[row - firstRow] + Integer.BYTES;
      return RowCodec.read(ByteBuffer.wrap(bytes, start, bytes.length - start));
    }
  }
}
