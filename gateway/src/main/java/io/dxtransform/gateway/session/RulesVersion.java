package io.dxtransform.gateway.session;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.dxtransform.gateway.login.Login;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.source.Source;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One version of the rules file, and what logins share of it. */
final class RulesVersion {
  /**
   * How long it counts that rules fit the source's tables. Not for ever: once a table is renamed,
   * its entry protects nothing, and logins must fail as the driver's connects do.
   */
  private static final long CHECK_LASTS = Duration.ofSeconds(10).toNanos();

  private final RulesFile file;
  private final Map<String, String> variables;
  private final String someUser;
  private final Rules everyStep;
  private final Map<Rules, Long> checkedAt = Collections.synchronizedMap(new WeakHashMap<>());

  /** Each user's latest rules, which serve while a script that they name is broken. */
  private final Cache<List<Object>, Rules> latest =
      CacheBuilder.newBuilder().maximumSize(256).build();

  private volatile boolean superseded;

  RulesVersion(RulesFile file, Map<String, String> variables, String someUser) throws SQLException {
    this.file = file;
    this.variables = variables;
    this.someUser = someUser;
    everyStep = file.resolveEveryStep(variables, someUser);
  }

  void tryOn(Source source) throws SQLException {
    apply(everyStep, someUser, source);
    everyStep.openAccounting(null).close();
  }

  boolean isUpToDate(RulesFile now) {
    return !superseded && now == file && everyStep.findsSameFiles();
  }

  /** Says that the files on disk are another version, which is broken. */
  void markSuperseded() {
    superseded = true;
  }

  /** Where logins are audited; null for nowhere. */
  @Nullable Path auditPath() {
    return everyStep.auditPath();
  }

  /** The file caches what it resolves, and compiles each script once. */
  Rules rulesOf(Login login) throws SQLException {
    List<Object> key = List.of(login.user(), login.groups());
    Rules earlier = latest.getIfPresent(key);
    if (earlier != null && superseded && !earlier.findsSameFiles()) {
      return earlier;
    }
    Rules rules = file.resolve(variables, login.user(), login.groups());
    latest.put(key, rules);
    return rules;
  }

  /** Puts a new connection under rules of this version. */
  void apply(Rules rules, String user, Source source) throws SQLException {
    source.apply(rules, file.sources(variables, user));
    long now = System.nanoTime();
    Long checked = checkedAt.get(rules);
    if (checked == null || now - checked > CHECK_LASTS) {
      Source.checkRules(rules, List.of(source));
      checkedAt.put(rules, now);
    }
  }
}
