package io.dxtransform.calcite.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dxtransform.catalog.Name;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A source, with the connections on which its tables are scanned. */
public final class ScanConnectionPool implements AutoCloseable {
  /** The size of any table that has more rows than we care to count. */
  public static final long LARGE = 1_000_000;

  private static final int COUNTED_ROWS = 20_000;
  private static final int IDLE_CONNECTIONS = 2;

  /** How long a list of names serves. A query that misses a name has it read again at once. */
  private static final long NAMES_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Source source;
  private final Deque<Source> idle = new ArrayDeque<>();
  private final Cache<Name, Long> sizes =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).executor(Runnable::run).build();
  private List<Name> names = Collections.emptyList();
  private long namesGeneration = -1;
  private long namesExpiry;
  private boolean closed;

  public ScanConnectionPool(Source source) {
    this.source = source;
  }

  public Source source() {
    return source;
  }

  synchronized List<Name> names() throws SQLException {
    long generation = source.catalog().cache().generation();
    if (generation != namesGeneration || System.nanoTime() - namesExpiry > 0) {
      namesExpiry = System.nanoTime() + NAMES_NANOS;
      names = source.database().catalog().names();
      namesGeneration = generation;
    }
    return names;
  }

  /** Roughly how many rows a table has, which decides only the order of joins. */
  long size(Name table) throws SQLException {
    Dialect dialect = source.dialect();
    Long size = dialect.has(Trait.LIMIT) ? sizes.getIfPresent(table) : Long.valueOf(LARGE);
    if (size == null) {
      String some = "SELECT 1 AS one FROM " + dialect.quote(table) + " LIMIT " + COUNTED_ROWS;
      String count = "SELECT COUNT(*) FROM (" + some + ") some_rows";
      long counted = Long.parseLong(new Queries(source.connection()).text(count));
      size = counted < COUNTED_ROWS ? counted : LARGE;
      sizes.put(table, size);
    }
    return size;
  }

  /**
   * Whether each scan needs a connection to itself. MySQL streams one result at a time, and
   * PostgreSQL streams inside a transaction, which one scan's failure would end for all.
   */
  boolean needsOwnConnections() {
    return source.database().streamsOnlyInTransaction()
        || source.dialect().has(Trait.EXCLUSIVE_STREAMS);
  }

  /** The source on a connection that is free for a scan. */
  Source borrow() throws SQLException {
    Source free = needsOwnConnections() ? takeIdle() : source;
    if (free != null) {
      return free;
    }
    Source scanner = source.connectAgain();
    try {
      scanner.connection().setAutoCommit(!source.database().streamsOnlyInTransaction());
      return scanner;
    } catch (SQLException e) {
      scanner.close();
      throw e;
    }
  }

  private synchronized @Nullable Source takeIdle() {
    return idle.poll();
  }

  /** Takes back a connection whose scan ended cleanly. */
  void giveBack(Source scanner) throws SQLException {
    if (!scanner.connection().getAutoCommit()) {
      scanner.connection().rollback();
    }
    synchronized (this) {
      if (!closed && idle.size() < IDLE_CONNECTIONS) {
        idle.push(scanner);
        return;
      }
    }
    scanner.close();
  }

  /** Closes the connections that scans opened, and leaves the source's own. */
  @Override
  public synchronized void close() throws SQLException {
    closed = true;
    List<Source> all = new ArrayList<>(idle);
    idle.clear();
    SqlCloseable.closeAll(all);
  }
}
