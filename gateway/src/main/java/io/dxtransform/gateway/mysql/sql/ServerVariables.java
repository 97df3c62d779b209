package io.dxtransform.gateway.mysql.sql;

import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Words;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Keeps back the system variables that tell where the source is or how it logs in to others. Files
 * are among them, since the server names its logs after its host.
 */
public final class ServerVariables {
  private static final Pattern WITHHELD =
      Pattern.compile(
          "(.*_)?(host(s|name)?|port|socket|address(es)?|networks|password|secret|auth|ur[il]"
              + "|file|basename|path|thread_id)|.*dirs?|log_error|relay_log|log_bin_index|server_uid"
              + "|(wsrep(?!_on$|_sync_wait$)|group_replication|report|relay_log|s3|spider|ndb"
              + "|authentication_ldap|keyring)_.*",
          Pattern.CASE_INSENSITIVE);

  private static final Words BY_NAME = new Words("WHERE LIKE IN AND OR NOT = <> != ( ) ,");

  private ServerVariables() {}

  /** The server may take a letter with an accent for a plain one. */
  public static boolean isWithheld(String name) {
    return !StringUtils.isAsciiPrintable(name) || WITHHELD.matcher(name).matches();
  }

  /** Refuses a statement that reads one, as in {@code @@port} or {@code @@global.`port`}. */
  static void requireNoneRead(List<Token> tokens) throws SQLException {
    boolean inName = false;
    String before = "";
    for (Token token : tokens) {
      inName =
          token.type() == Token.Type.VARIABLE
              ? token.text().startsWith("@@")
              : inName && (token.is(".") || before.endsWith(".") || before.equals("@@"));
      before = token.text();
      if (inName
          && Arrays.stream(StringUtils.split(token.value(), "@."))
              .anyMatch(ServerVariables::isWithheld)) {
        throw SqlState.refusal(
            "the variable " + token.value(), "it could tell where the source is", "Leave it out");
      }
    }
  }

  /**
   * Whether it is a SHOW VARIABLES, whose rows must then be sifted. It refuses a condition that
   * could quote a value in a warning or an error.
   */
  static boolean areShownBy(List<Token> tokens) throws SQLException {
    int at = 0;
    while (at < tokens.size() && !tokens.get(at).is("VARIABLES")) {
      if (tokens.get(at).is("FROM") || tokens.get(at).is("IN") || tokens.get(at++).is("WHERE")) {
        return false;
      }
    }
    for (Token token : tokens.subList(Math.min(at + 1, tokens.size()), tokens.size())) {
      boolean name = token.isName() && token.value().equalsIgnoreCase("Variable_name");
      if (!name
          && !BY_NAME.has(token)
          && token.type() != Token.Type.STRING
          && token.type() != Token.Type.PARAMETER) {
        throw SqlState.refusal(
            "this SHOW VARIABLES",
            "its condition could tell where the source is",
            "Choose variables by their names alone");
      }
    }
    return at < tokens.size();
  }
}
