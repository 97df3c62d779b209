package io.dxtransform.gateway.session;

import io.dxtransform.chain.RowAccounting;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.metrics.GatewayMetrics;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.rules.Rules;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Opens sessions, and knows those that are open. */
public final class Sessions {
  /** Errors about a setting that the client asked for, which tell nothing of the source's login. */
  private static final Pattern ABOUT_A_SETTING = Pattern.compile("22...|42601|42602|42704|55P02");

  /**
   * Opens the connection that one client talks on, as in {@code new Source(driver, connection)}.
   */
  public interface SourceOpener {
    Source open(RealDriver driver, Rules rules) throws SQLException;
  }

  final LiveRules rules;
  final GatewayMetrics metrics;
  final Consumer<String> log;
  private final RealDriver driver;
  private final LoginAudit audit;
  private final Semaphore places;
  private final Map<Integer, GatewaySession> open = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  public Sessions(
      RealDriver driver, LiveRules rules, int most, GatewayMetrics metrics, Consumer<String> log) {
    this.driver = driver;
    this.rules = rules;
    this.metrics = metrics;
    this.log = log;
    audit = new LoginAudit(rules, metrics, log);
    places = new Semaphore(most);
  }

  public Logins.FailureListener loginAudit() {
    return audit;
  }

  /**
   * Connects to the source, on this thread, and puts that connection under the user's rules. A
   * client whose session is closed may open another.
   *
   * @throws SQLException fit to send to the client: 53300 if the gateway or the source is full,
   *     57P03 at shutdown, 08006 without a source, 28000 if the rules do not work for this user
   */
  public GatewaySession open(Login login, ClientConnection client, SourceOpener opener)
      throws SQLException {
    try {
      if (stopping) {
        throw new SQLException("The gateway is shutting down.", "57P03");
      } else if (!places.tryAcquire()) {
        throw new SQLException(
            "The gateway has as many sessions as --max-sessions allows.", "53300");
      }
      GatewaySession session;
      try {
        session = connect(login, client, opener);
      } catch (SQLException | RuntimeException | Error e) {
        places.release();
        throw e;
      }
      open.put(session.id(), session);
      client.markLoggedIn();
      return session;
    } catch (SQLException e) {
      audit.loginFailed(login.user(), login.method(), client, e);
      throw e;
    }
  }

  private GatewaySession connect(Login login, ClientConnection client, SourceOpener opener)
      throws SQLException {
    rules.refresh();
    RulesVersion version = rules.current();
    Rules own;
    try {
      own = version.rulesOf(login);
    } catch (SQLException e) {
      throw withoutDetail(login, e);
    }
    Source source = connectSource(opener, own);
    try {
      version.apply(own, login.user(), source);
      RowAccounting accounting = own.openAccounting(null);
      try {
        // All sessions have one dirty log, and so share their scans for dirty rows.
        SourceSession session = new SourceSession(source, accounting, true, "gateway", null);
        return new GatewaySession(
            this, login, client, version, session, audit.loggedIn(login, own, client));
      } catch (SQLException | RuntimeException | Error e) {
        accounting.close();
        throw e;
      }
    } catch (SQLException e) {
      source.close();
      throw withoutDetail(login, e);
    } catch (RuntimeException | Error e) {
      source.close();
      throw e;
    }
  }

  /** The message names the gateway's files and may quote the rules, so only the log has it. */
  private SQLException withoutDetail(Login login, SQLException failure) {
    log.accept("warning: " + login.user() + " gets no session: " + failure.getMessage());
    return SqlState.LOG_FAILED.isStateOf(failure)
        ? SqlState.LOG_FAILED.error("The gateway cannot write its audit log.")
        : new SQLException(
            "The gateway cannot apply its rules to this user. Its log says why.", "28000");
  }

  /** The driver's message may name the source's address and login, so only the log has it. */
  private Source connectSource(SourceOpener opener, Rules own) throws SQLException {
    try {
      return opener.open(driver, own);
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (ABOUT_A_SETTING.matcher(state).matches()) {
        throw new SQLException(String.valueOf(e.getMessage()).replaceFirst("^FATAL: ", ""), state);
      }
      log.accept("warning: cannot connect to the source: " + e.getMessage());
      throw state.equals("53300")
          ? new SQLException("The gateway's source has too many connections.", state)
          : new SQLException(
              "The gateway cannot connect to its source. Its log says why.", "08006");
    }
  }

  /** Stops the running statement of the session that has this ID and key, if there is one. */
  public void cancel(int id, int secretKey) {
    GatewaySession session = open.get(id);
    if (session != null && session.secretKey() == secretKey) {
      session.cancel();
    }
  }

  /**
   * The same for a user's own session. False both for another's and for one that does not exist.
   */
  public boolean cancelOwn(String user, int id) {
    return withOwn(user, id, GatewaySession::cancel);
  }

  /** Ends a user's own session, whether or not a statement runs. False as for a cancel. */
  public boolean endOwn(String user, int id) {
    return withOwn(
        user,
        id,
        session -> {
          session.cancel();
          session.abort();
        });
  }

  private boolean withOwn(String user, int id, Consumer<GatewaySession> action) {
    GatewaySession session = open.get(id);
    if (session == null || !session.user().equals(user)) {
      return false;
    }
    action.accept(session);
    return true;
  }

  public int count() {
    return open.size();
  }

  /** Closes a client's session, if it has one that is still open. */
  public void closeOf(ClientConnection client) {
    GatewaySession session = open.get(client.id());
    if (session != null) {
      session.close();
    }
  }

  void forget(GatewaySession session) {
    open.remove(session.id());
    places.release();
  }

  /** Cancels and ends what is past its time, on the executor's threads. */
  public void enforceTimes(Executor executor) {
    for (GatewaySession session : open.values()) {
      Runnable work = session.overdueWork(System.nanoTime());
      if (work != null) {
        executor.execute(work);
      }
    }
  }

  /** From now on no statement starts, and each session ends once it is idle. */
  public void stop() {
    stopping = true;
  }

  public boolean isStopping() {
    return stopping;
  }

  static SQLException stopping() {
    return new SQLException(
        "The session has ended, because the gateway is shutting down.", "57P01");
  }

  /** Stops every running statement, on the executor's threads. */
  public void cancelAll(Executor executor) {
    open.values().forEach(session -> executor.execute(session::cancel));
  }
}
