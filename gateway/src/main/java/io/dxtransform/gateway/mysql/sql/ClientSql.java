package io.dxtransform.gateway.mysql.sql;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Token;
import io.dxtransform.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** One statement of a client: what the planner gets of it, and what the gateway sees to itself. */
public final class ClientSql {
  /** Who answers a statement. */
  public enum Action {
    /** The source, under a plan. */
    PLAN,
    KILL_QUERY,
    KILL_CONNECTION,
    /** LOCK TABLES ... READ. */
    LOCK,
    UNLOCK,
    /** SET TRANSACTION READ WRITE, which pools send to each new connection. */
    READ_WRITE
  }

  /** How MariaDB's driver sends a query timeout and maxRows. */
  private static final Pattern SET_STATEMENT =
      Pattern.compile(
          "\\s*SET STATEMENT(?: max_statement_time=(\\d{1,9}(?:\\.\\d{1,9})?))?"
              + "(?:,? ?sql_select_limit=(\\d{1,18}))? FOR\\s",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern KILL =
      Pattern.compile("KILL (?:HARD |SOFT )?(QUERY |CONNECTION )?(\\d{1,18}) ");
  private static final Pattern LOCK =
      Pattern.compile("LOCK TABLES? (?:[^,]{1,200}? READ (?:LOCAL )?(?:, |$))++");

  private Action action = Action.PLAN;
  private Session.Text text;
  private String prefix = "";
  private long timeoutNanos;
  private long rowLimit = -1;
  private long target;
  private boolean showsVariables;
  private @Nullable CharacterSet charset;
  private Map<String, String> labels = Map.of();

  /** The session's ID is what the client got in the greeting. */
  public ClientSql(String typed, Dialect dialect, ServerProfile server, int sessionId)
      throws SQLException {
    String sql = server.isMariaDb() ? withoutPrefix(typed) : typed;
    // Most statements need no look beyond the planner's.
    if (!Strings.CI.startsWith(sql, "select ")
        || sql.contains("@@")
        || (sql.contains("(") && Strings.CI.contains(sql, "connection_id"))) {
      sql = read(sql, Lexer.read(sql, dialect), server, sessionId);
    }
    text = new Session.Text(sql);
  }

  private String withoutPrefix(String sql) {
    Matcher settings = SET_STATEMENT.matcher(sql);
    if (!settings.lookingAt()) {
      return sql;
    }
    prefix = settings.group();
    timeoutNanos =
        settings.group(1) == null ? 0 : (long) (Double.parseDouble(settings.group(1)) * 1e9);
    rowLimit = settings.group(2) == null ? -1 : Long.parseLong(settings.group(2));
    return sql.substring(settings.end());
  }

  private String read(String sql, List<Token> tokens, ServerProfile server, int sessionId)
      throws SQLException {
    String first = tokens.isEmpty() ? "" : tokens.get(0).keyword();
    if (first.matches("KILL|LOCK|UNLOCK|SET")) {
      action = actionOf(tokens);
    }
    ServerVariables.requireNoneRead(tokens);
    showsVariables = first.equals("SHOW") && ServerVariables.areShownBy(tokens);
    List<Token> sent = withSessionId(tokens, sessionId);
    if (first.equals("SET")) {
      CharacterSetChange change = new CharacterSetChange(sent, server);
      charset = change.client();
      sent = change.tokens();
    }
    return sent.equals(tokens) ? sql : written(sent);
  }

  private Action actionOf(List<Token> tokens) {
    StringBuilder words = new StringBuilder();
    for (Token token : tokens) {
      boolean quoted = token.type() == Token.Type.QUOTED_NAME || token.type() == Token.Type.STRING;
      words.append(quoted ? "name" : token.text().toUpperCase(Locale.ROOT)).append(' ');
    }
    Matcher kill = KILL.matcher(words);
    if (kill.matches()) {
      target = Long.parseLong(kill.group(2));
      return "QUERY ".equals(kill.group(1)) ? Action.KILL_QUERY : Action.KILL_CONNECTION;
    }
    return switch (words.toString()) {
      case "UNLOCK TABLES ", "UNLOCK TABLE " -> Action.UNLOCK;
      case "SET SESSION TRANSACTION READ WRITE " -> Action.READ_WRITE;
      default -> LOCK.matcher(words).matches() ? Action.LOCK : Action.PLAN;
    };
  }

  /** Turns {@code CONNECTION_ID()} into {@code CAST(17 AS UNSIGNED)}, the ID that KILL takes. */
  private List<Token> withSessionId(List<Token> tokens, int sessionId) {
    List<Token> replaced = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("CONNECTION_ID")
          && i + 2 < tokens.size()
          && tokens.get(i + 1).is("(")
          && tokens.get(i + 2).is(")")) {
        String id = "CAST(" + sessionId + " AS UNSIGNED)";
        labels = Map.of(id, written(tokens.subList(i, i + 3)).strip());
        replaced.add(Token.ours(token.lead() + id));
        i += 2;
      } else {
        replaced.add(token);
      }
    }
    return replaced;
  }

  private static String written(List<Token> tokens) {
    StringBuilder sql = new StringBuilder();
    tokens.forEach(token -> sql.append(token.lead()).append(token.text()));
    return sql.toString();
  }

  public Action action() {
    return action;
  }

  public Session.Text text() {
    return text;
  }

  /** What goes before the plan's SQL: a SET STATEMENT, or nothing. */
  public String prefix() {
    return prefix;
  }

  /** Its own limit on time; 0 for none. */
  public long timeoutNanos() {
    return timeoutNanos;
  }

  /** Its own sql_select_limit; -1 if the session's holds. */
  public long rowLimit() {
    return rowLimit;
  }

  /** The session that a KILL names. */
  public long target() {
    return target;
  }

  public boolean showsVariables() {
    return showsVariables;
  }

  /** The character set of the client's later statements, if this one sets it. */
  public @Nullable CharacterSet charset() {
    return charset;
  }

  /** Text of ours that may show in a column's label, with what the client typed there. */
  public Map<String, String> labels() {
    return labels;
  }
}
