package io.dxtransform.cli;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one result. Closing it flushes the output, and leaves that open for the next result. */
interface RowWriter extends Closeable {
  void write(List<@Nullable String> row) throws IOException;
}
