package io.dxtransform.chain.runtime;

import java.math.BigDecimal;

/** What the rules say about dirty rows and speed. A limit that is absent is negative. */
public final class Policy {
  final long maxDirty;
  final BigDecimal maxShare;
  final long rowsPerSecond;
  final long bytesPerSecond;
  final boolean showsValues;
  final boolean warns;

  public Policy(
      long maxDirty,
      BigDecimal maxShare,
      long rowsPerSecond,
      long bytesPerSecond,
      boolean showsValues,
      boolean warns) {
    this.maxDirty = maxDirty;
    this.maxShare = maxShare;
    this.rowsPerSecond = rowsPerSecond;
    this.bytesPerSecond = bytesPerSecond;
    this.showsValues = showsValues;
    this.warns = warns;
  }

  public boolean hasErrorLimit() {
    return maxDirty >= 0 || limitsShare();
  }

  /** As in DataX, a limit on the count sets the one on the share aside. */
  public boolean limitsShare() {
    return maxDirty < 0 && maxShare.signum() >= 0;
  }

  public boolean capsSpeed() {
    return rowsPerSecond > 0 || bytesPerSecond > 0;
  }
}
