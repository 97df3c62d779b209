package io.dxtransform.dialect.mysql;

import io.dxtransform.database.Queries;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A time zone's offsets as the server has them. Java cannot tell them from the zone's name, which
 * is most often SYSTEM.
 */
final class ServerZone {
  private static final int DAY = 24 * 60 * 60;

  /** The first search takes a sample every three days, and each later one looks 64 times closer. */
  private static final int WIDEST_STEP = 1 << 18;

  private static final int SAMPLES = 64;

  /** From each epoch second at which the offset changes, the new offset. */
  private final NavigableMap<Long, Integer> offsets = new TreeMap<>();

  /** Reads the zone that a variable names, over the 2^32 seconds that a TIMESTAMP can reach. */
  ServerZone(Queries session, String variable) throws SQLException {
    String first = session.text("SELECT " + offsetAt("1", variable) + " LIMIT 1");
    offsets.put(Long.MIN_VALUE, Integer.parseInt(first));
    List<Long> starts = series(256, (long) WIDEST_STEP * SAMPLES, 1);
    for (int step = WIDEST_STEP; step > 0 && !starts.isEmpty(); step /= SAMPLES) {
      String after = offsetAt("s.n + i.n + " + step, variable);
      boolean exact = step == 1;
      starts =
          session.list(
              String.format(
                  "SELECT s.n + i.n, %s FROM (%s) s, (%s) i WHERE %s <> %1$s LIMIT 100000",
                  after,
                  table(starts),
                  table(series(SAMPLES, step, 0)),
                  offsetAt("s.n + i.n", variable)),
              row -> {
                if (exact) {
                  offsets.put(row.getLong(1) + 1, row.getInt(2));
                }
                return row.getLong(1);
              });
    }
  }

  private static List<Long> series(int count, long step, long first) {
    return LongStream.range(0, count).mapToObj(i -> first + i * step).collect(Collectors.toList());
  }

  private static String table(List<Long> numbers) {
    return numbers.stream()
        .map(number -> "SELECT " + number + " AS n")
        .collect(Collectors.joining(" UNION ALL "));
  }

  private static String offsetAt(String second, String zone) {
    return "TIMESTAMPDIFF(SECOND, "
        + MysqlInput.utcAt(second)
        + ", "
        + MysqlInput.clockAt(second, zone)
        + ")";
  }

  /** What another zone's clock shows when this one's shows the given time. */
  LocalDateTime convert(LocalDateTime clock, ServerZone other) {
    long shown = clock.toEpochSecond(ZoneOffset.UTC);
    long second = epochSecond(shown);
    return clock.plusSeconds(second + other.period(second).getValue() - shown);
  }

  /** As on the server, a repeated time is its first, and a skipped one is the end of its gap. */
  private long epochSecond(long clock) {
    int before = period(clock - DAY).getValue();
    Map.Entry<Long, Integer> period = period(clock - before);
    return Math.max(clock - period.getValue(), period.getKey());
  }

  private Map.Entry<Long, Integer> period(long second) {
    return Objects.requireNonNull(offsets.floorEntry(second));
  }
}
