package io.dxtransform.gateway.mysql.sql;

import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A SET statement's changes of character sets. The gateway converts statements to UTF-8, in which
 * the guard and the source read them alike. The source converts the results.
 *
 * <pre>
 * SET NAMES gbk
 * SET NAMES utf8mb4, character_set_results = 'gbk'
 * </pre>
 */
public final class CharacterSetChange {
  private static final Pattern NAMES =
      Pattern.compile("(?i)(names|character set|char set|charset) (\\w+)(?: collate (\\w+))?");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?i)(?:session |local |@@(?:session\\.|local\\.)?)?"
              + "(character_set_client|character_set_connection|collation_connection)"
              + " :?= ([a-z0-9]+)\\w*");

  private final ServerProfile server;
  private final List<Token> tokens = new ArrayList<>();
  private @Nullable CharacterSet client;

  CharacterSetChange(List<Token> statement, ServerProfile server) throws SQLException {
    this.server = server;
    Tokens all = new Tokens(statement);
    for (Span assignment : all.split(new Span(1, all.size()), ",")) {
      tokens.add(all.get(assignment.from() - 1));
      List<Token> typed = all.slice(assignment);
      String replacement =
          replace(typed.stream().map(Token::value).collect(Collectors.joining(" ")));
      tokens.addAll(replacement == null ? typed : List.of(Token.ours(" " + replacement)));
    }
  }

  /** The assignments that stand for {@code NAMES}. The collation may be empty. */
  public static String names(CharacterSet charset, String collation) {
    if (!charset.isUtf8()) {
      return "NAMES utf8mb4, character_set_results = '" + charset.name() + "'";
    }
    return "NAMES " + charset.name() + (collation.isEmpty() ? "" : " COLLATE " + collation);
  }

  /** Null if the assignment goes to the guard as it is. */
  private @Nullable String replace(String assignment) throws SQLException {
    Matcher names = NAMES.matcher(assignment);
    Matcher variable = VARIABLE.matcher(assignment);
    String name = names.matches() ? names.group(2) : variable.matches() ? variable.group(2) : "";
    CharacterSet charset = server.characterSet(name);
    if (charset == null) {
      return null;
    } else if (names.matches()) {
      client = charset.requireReadable();
      return names(charset, Objects.toString(names.group(3), ""));
    } else if (variable.group(1).equalsIgnoreCase("character_set_client")) {
      client = charset.requireReadable();
      return "character_set_client = " + (charset.isUtf8() ? charset.name() : "utf8mb4");
    }
    // The source would turn what this character set lacks into question marks, in the rules' SQL
    // too.
    return charset.isUtf8() ? null : "character_set_connection = utf8mb4";
  }

  List<Token> tokens() {
    return tokens;
  }

  /** The character set of the client's later statements, if it changes. */
  @Nullable CharacterSet client() {
    return client;
  }
}
