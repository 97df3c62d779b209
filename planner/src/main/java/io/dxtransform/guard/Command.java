package io.dxtransform.guard;

import io.dxtransform.dialect.CommandWords;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.protection.ProtectedCatalog;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** What kind of statement some tokens are. All other kinds are refused. */
public enum Command {
  QUERY,
  WRITE,
  /** Makes or drops a temporary table. */
  DDL,
  CALL,
  SHOW,
  /** SET and its relatives, after which names and text may mean something else. */
  SETTING,
  /** Puts settings back to their defaults, read-only among them. */
  RESET,
  BEGIN,
  SAVEPOINT,
  /** Goes back to a savepoint, or ends a transaction and starts the next. */
  UNDO,
  END;

  private static final Words TRANSACTION_WORDS =
      new Words(
          "BEGIN START WORK TRANSACTION ISOLATION LEVEL SERIALIZABLE REPEATABLE READ COMMITTED"
              + " UNCOMMITTED ONLY WRITE NOT DEFERRABLE WITH CONSISTENT SNAPSHOT ,");

  /** Whether it makes a setting, or can undo one. */
  public boolean canChangeSession() {
    return this == SETTING || this == RESET || this == UNDO || this == END;
  }

  static Command of(Tokens tokens, Span span, ProtectedCatalog catalog) throws SQLException {
    int at = span.from();
    Token first = tokens.get(at);
    switch (first.keyword()) {
      case "SELECT":
      case "WITH":
      case "VALUES":
      case "TABLE":
      case "(":
        return QUERY;
      case "INSERT":
      case "REPLACE":
      case "UPDATE":
      case "DELETE":
      case "MERGE":
        return WRITE;
      case "CREATE":
      case "DROP":
        return DDL;
      case "CALL":
        return CALL;
      case "SHOW":
      case "SET":
      case "RESET":
      case "USE":
      case "DISCARD":
        requireHarmless(words(tokens.slice(span)), catalog);
        return first.is("SHOW") ? SHOW : first.is("SET") || first.is("USE") ? SETTING : RESET;
      case "BEGIN":
      case "START":
        if (!tokens.slice(span).stream().allMatch(TRANSACTION_WORDS::has)) {
          break;
        }
        requireReadOnly(words(tokens.slice(span)), catalog);
        return BEGIN;
      case "SAVEPOINT":
      case "RELEASE":
        return SAVEPOINT;
      case "COMMIT":
      case "END":
      case "ROLLBACK":
      case "ABORT":
        if (tokens.get(at + 1).is("PREPARED")) {
          break;
        }
        List<String> words = words(tokens.slice(span));
        return words.contains("to") || (words.contains("chain") && !words.contains("no"))
            ? UNDO
            : END;
      default:
        break;
    }
    throw SqlState.refusal(
        "a statement that starts with " + StringUtils.abbreviate(first.text(), 30),
        "it could change data, or read a protected table unseen",
        "Use a query, or run it on a connection that does not go through this driver");
  }

  private static List<String> words(List<Token> tokens) {
    return tokens.stream()
        .map(token -> word(token).toLowerCase(Locale.ROOT))
        .collect(Collectors.toList());
  }

  private static String word(Token token) {
    switch (token.type()) {
      case PARAMETER:
        return "?";
      case STRING:
      case QUOTED_NAME:
        return CommandWords.QUOTED + token.value();
      default:
        return token.value();
    }
  }

  /**
   * Refuses a session command that the source's dialect does not know to be harmless.
   *
   * @param words as {@link CommandWords} has them; for a call of set_config, "set", the name and
   *     the value
   */
  static void requireHarmless(List<String> words, ProtectedCatalog catalog) throws SQLException {
    requireReadOnly(words, catalog);
    String why =
        catalog
            .dialect()
            .sessionCommands()
            .forbids(new CommandWords(words), catalog.rules().allowWrites());
    if (why != null) {
      throw SqlState.refusal("this " + words.get(0).toUpperCase(Locale.ROOT), why, "Leave it out");
    }
  }

  private static void requireReadOnly(List<String> words, ProtectedCatalog catalog)
      throws SQLException {
    if (Collections.indexOfSubList(words, Arrays.asList("read", "write")) >= 0
        && !catalog.rules().allowWrites()) {
      throw SqlState.refusal(
          "READ WRITE",
          SessionCommands.LIFTS_READ_ONLY,
          "Leave it out, or set \"allowWrites\" in the rules");
    }
  }
}
