package io.dxtransform.gateway.postgres.wire;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a result goes, cell by cell. */
public interface RowSink {
  /** Comes before any row, once the columns are sure. They are null if there is no result. */
  default void start(@Nullable List<ResultColumn> columns, FormatCodes formats)
      throws IOException {}

  /** The stream of the client's messages, if a DataRow can go there as it is. */
  default @Nullable MessageWriter direct() {
    return null;
  }

  default void beginRow(int cells) {}

  /** Takes a cell, which is NULL if its length is -1. */
  void cell(byte[] bytes, int from, int length);

  default void endRow() throws IOException {}
}
