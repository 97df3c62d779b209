package io.dxtransform.chain;

import io.dxtransform.rules.json.RulesNode;
import java.math.BigDecimal;

/** What the rules say about dirty rows and speed. */
public final class RunSettings {
  /** Negative if there is no such limit, as is the share. */
  final long maxDirty;

  final BigDecimal maxShare;
  final long rowsPerSecond;
  final long bytesPerSecond;
  final boolean showsValues;
  public final boolean warns;

  /** No limit and no cap, and no value in a failure's text. */
  RunSettings() {
    maxDirty = -1;
    maxShare = BigDecimal.ONE.negate();
    rowsPerSecond = 0;
    bytesPerSecond = 0;
    showsValues = false;
    warns = false;
  }

  /** The parent holds {@code errorLimit} and {@code speed}. */
  public RunSettings(RulesNode parent, RulesNode dirtyLog) {
    RulesNode limit = parent.section("errorLimit").only("record", "percentage");
    RulesNode speed = parent.section("speed").only("record", "byte");
    boolean hasShare = isSet(limit, "percentage");
    maxShare = hasShare ? limit.get("percentage").number() : BigDecimal.ONE.negate();
    if (hasShare && (maxShare.signum() < 0 || maxShare.compareTo(BigDecimal.ONE) > 0)) {
      throw limit.get("percentage").error("this is a share from 0 to 1, so 2% is 0.02");
    }
    maxDirty = isSet(limit, "record") ? limit.get("record").whole(0, Long.MAX_VALUE) : -1;
    rowsPerSecond = rate(speed, "record");
    bytesPerSecond = rate(speed, "byte");
    showsValues = dirtyLog.flag("values", false);
    warns = dirtyLog.flag("warn", false);
  }

  private static boolean isSet(RulesNode section, String key) {
    return section.has(key) && !section.get(key).isNull();
  }

  private static long rate(RulesNode speed, String key) {
    return isSet(speed, key) ? speed.get(key).whole(Long.MIN_VALUE, Long.MAX_VALUE) : 0;
  }

  public boolean hasErrorLimit() {
    return maxDirty >= 0 || limitsShare();
  }

  /** As in DataX, a limit on the share is ignored if there is one on the count. */
  public boolean limitsShare() {
    return maxDirty < 0 && maxShare.signum() >= 0;
  }

  public boolean capsSpeed() {
    return rowsPerSecond > 0 || bytesPerSecond > 0;
  }
}
