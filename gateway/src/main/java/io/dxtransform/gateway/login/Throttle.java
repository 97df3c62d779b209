package io.dxtransform.gateway.login;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Spaces out the logins under a key once too many have failed. Right and wrong passwords wait
 * alike, and attempts that come side by side take turns, so neither trick speeds up guessing.
 */
final class Throttle {
  private static final long FORGET_AFTER = Duration.ofMinutes(15).toNanos();
  private static final long LONGEST_WAIT = Duration.ofSeconds(10).toNanos();
  private static final int MOST_KEYS = 10_000;

  private final int freeFailures;
  private final long firstGap;
  private final long longestGap;

  /** The most recently used come last. */
  private final Map<Object, Failures> failures = new LinkedHashMap<>(16, 0.75f, true);

  /** After the free failures, the gap between attempts doubles with each one. */
  Throttle(int freeFailures, Duration firstGap, Duration longestGap) {
    this.freeFailures = freeFailures;
    this.firstGap = firstGap.toNanos();
    this.longestGap = longestGap.toNanos();
  }

  /** Takes a turn, and gives the nanoseconds until it comes; empty if too many are waiting. */
  synchronized OptionalLong takeTurn(Object key, long now) {
    Failures known = recent(key, now);
    if (known == null || known.count < freeFailures) {
      return OptionalLong.of(0);
    }
    long gap = Math.min(firstGap << Math.min(known.count - freeFailures, 16), longestGap);
    long wait = Math.max(known.lastTurn + gap - now, 0);
    if (wait > LONGEST_WAIT) {
      return OptionalLong.empty();
    }
    known.lastTurn = now + wait;
    return OptionalLong.of(wait);
  }

  synchronized void failed(Object key, long now) {
    Failures known = recent(key, now);
    if (known == null) {
      known = new Failures();
      known.lastTurn = now;
      failures.put(key, known);
      if (failures.size() > MOST_KEYS) {
        failures.remove(failures.keySet().iterator().next());
      }
    }
    known.count++;
    known.lastFailure = now;
    known.lastTurn = now - known.lastTurn > 0 ? now : known.lastTurn;
  }

  /** Takes back up to this many failures. */
  synchronized void forgive(Object key, int count) {
    Failures known = failures.get(key);
    if (known != null) {
      known.count = Math.max(known.count - count, 0);
    }
  }

  private @Nullable Failures recent(Object key, long now) {
    Failures known = failures.get(key);
    return known == null || now - known.lastFailure > FORGET_AFTER ? null : known;
  }

  private static final class Failures {
    int count;
    long lastFailure;
    long lastTurn;
  }
}
