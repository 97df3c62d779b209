package io.dxtransform.gateway.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private static final long SECOND = 1_000_000_000;

  private final Throttle throttle =
      new Throttle(3, Duration.ofSeconds(1), 2, Duration.ofMinutes(1));

  /** System.nanoTime may be anywhere, also about to overflow. */
  private long now = Long.MAX_VALUE - 5 * SECOND;

  /** Waits its turn, fails, and gives the seconds that it waited. */
  private long guess() {
    long wait = throttle.takeTurn("ann", now).orElseThrow();
    now += wait;
    throttle.failed("ann", now);
    return wait / SECOND;
  }

  @Test
  void theWaitDoublesAfterTheFreeFailuresUpToItsLimit() {
    assertThat(LongStream.generate(this::guess).limit(8))
        .containsExactly(0L, 0L, 0L, 1L, 2L, 4L, 4L, 4L);
    assertThat(throttle.takeTurn("bob", now)).hasValue(0);
  }

  @Test
  void attemptsSideBySideTakeTurnsUntilTheQueueIsFull() {
    IntStream.range(0, 3).forEach(i -> guess());
    for (int turn = 1; turn <= 10; turn++) {
      assertThat(throttle.takeTurn("ann", now)).hasValue(turn * SECOND);
    }
    assertThat(throttle.takeTurn("ann", now)).isEmpty();
  }

  @Test
  void failuresAreForgottenInTimeHoweverManyThereWere() {
    IntStream.range(0, 100).forEach(i -> guess());
    now += 6 * 60 * SECOND;
    assertThat(LongStream.generate(this::guess).limit(4)).containsExactly(0L, 0L, 0L, 1L);
  }
}
