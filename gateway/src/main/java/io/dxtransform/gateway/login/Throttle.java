package io.dxtransform.gateway.login;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Spaces out the logins under a key once too many have failed. Right and wrong passwords wait
 * alike, and attempts that come side by side take turns, so neither trick speeds up guessing.
 */
final class Throttle {
  private static final long LONGEST_WAIT = Duration.ofSeconds(10).toNanos();
  private static final int MOST_KEYS = 10_000;

  private final int freeFailures;
  private final int doublings;
  private final long firstGap;
  private final long forgetOneIn;

  /** The most recently used come last. */
  private final Map<Object, Failures> failures = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * @param firstGap the time between attempts once the free failures are used up
   * @param doublings how many further failures each double that gap
   * @param forgetOneIn how long it takes to forget one failure
   */
  Throttle(int freeFailures, Duration firstGap, int doublings, Duration forgetOneIn) {
    this.freeFailures = freeFailures;
    this.firstGap = firstGap.toNanos();
    this.doublings = doublings;
    this.forgetOneIn = forgetOneIn.toNanos();
  }

  /** Takes a turn, and gives the nanoseconds until it comes; empty if too many are waiting. */
  synchronized OptionalLong takeTurn(Object key, long now) {
    Failures known = failures.get(key);
    long count = known == null ? 0 : (known.forgottenAt - now + forgetOneIn - 1) / forgetOneIn;
    if (known == null || count < freeFailures) {
      return OptionalLong.of(0);
    }
    long wait =
        Math.max(known.lastTurn + (firstGap << Math.min(count - freeFailures, doublings)) - now, 0);
    if (wait > LONGEST_WAIT) {
      return OptionalLong.empty();
    }
    known.lastTurn = now + wait;
    return OptionalLong.of(wait);
  }

  synchronized void failed(Object key, long now) {
    Failures known = failures.computeIfAbsent(key, absent -> new Failures(now));
    long remembered = Math.max(known.forgottenAt - now, 0) + forgetOneIn;
    known.forgottenAt = now + Math.min(remembered, (freeFailures + doublings + 1) * forgetOneIn);
    known.lastTurn = now + Math.max(known.lastTurn - now, 0);
    if (failures.size() > MOST_KEYS) {
      failures.remove(failures.keySet().iterator().next());
    }
  }

  synchronized void forget(Object key) {
    failures.remove(key);
  }

  private static final class Failures {
    /** When the last of them will be forgotten. The time until then tells how many count now. */
    long forgottenAt;

    long lastTurn;

    Failures(long now) {
      forgottenAt = now;
      lastTurn = now;
    }
  }
}
