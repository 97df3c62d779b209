package io.dxtransform.gateway.session;

import io.dxtransform.gateway.reload.ReloadLog;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last good version of the rules file. An edit is tried on the source before it counts. */
public final class LiveRules {
  private static final String WHAT = "rules";

  /** A broken edit may be waiting for a table to be made, or a script to be mended. */
  private static final long RETRY_NANOS = Duration.ofSeconds(2).toNanos();

  private final String location;
  private final Map<String, String> variables;
  private final RealDriver driver;
  private final Supplier<String> someUser;
  private final ReloadLog log;
  private volatile RulesVersion current;
  private @Nullable RulesFile rejected;
  private long rejectedAt;

  /**
   * Fails unless the rules fit the source.
   *
   * @param someUser the name that stands for <code>${user}</code> when the rules are tried
   */
  public LiveRules(
      String location,
      Map<String, String> variables,
      RealDriver driver,
      Supplier<String> someUser,
      ReloadLog log)
      throws SQLException {
    this.location = location;
    this.variables = variables;
    this.driver = driver;
    this.someUser = someUser;
    this.log = log;
    current = new RulesVersion(open(location), variables, someUser.get());
    try (Source source = new Source(driver)) {
      current.tryOn(source);
    }
    log.firstLoaded(WHAT);
  }

  private static RulesFile open(String location) throws SQLException {
    return RulesFile.open(location, ClassLoader.getSystemClassLoader());
  }

  /** It touches no file and takes no lock. */
  RulesVersion current() {
    return current;
  }

  /** Looks for an edit of the file, or of a script or jar that it names. */
  public synchronized void refresh() {
    RulesFile file = null;
    try {
      file = open(location);
      if (current.isUpToDate(file)) {
        return;
      } else if (file == rejected && System.nanoTime() - rejectedAt < RETRY_NANOS) {
        return;
      }
      RulesVersion next = new RulesVersion(file, variables, someUser.get());
      tryIfReachable(next);
      current = next;
      rejected = null;
      log.reloaded(WHAT);
    } catch (SQLException e) {
      current.markSuperseded();
      rejected = file;
      rejectedAt = System.nanoTime();
      log.failed(WHAT, String.valueOf(e.getMessage()));
    }
  }

  /**
   * A source that takes no new connection may still serve its open ones, which must not stay under
   * the old rules. So the edit then counts untried, and each login tries it.
   */
  private void tryIfReachable(RulesVersion next) throws SQLException {
    Source source;
    try {
      source = new Source(driver);
    } catch (SQLException e) {
      return;
    }
    try (source) {
      next.tryOn(source);
    }
  }
}
