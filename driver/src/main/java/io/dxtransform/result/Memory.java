package io.dxtransform.result;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;

/** The bound on what one statement holds in memory. */
public final class Memory {
  /** A small heap lowers the bound, so that the host does not run out first. */
  private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 3;

  private Memory() {}

  public static void require(long bytes, long maxMemory, String what, String remedy)
      throws SQLException {
    if (bytes > Math.min(maxMemory, HEAP_SHARE)) {
      String bound =
          maxMemory <= HEAP_SHARE
              ? "maxMemory (" + maxMemory + " bytes)"
              : "a third of the Java heap";
      throw SqlState.LIMIT_EXCEEDED.error(
          what + " exceed " + bound + ". " + remedy + ", or raise that limit.");
    }
  }
}
