package io.dxtransform.gateway.postgres.sql;

import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.syntax.DottedName;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Tells the statements that the gateway carries out from those that go to the planner. */
public final class UtilityReader {
  private static final Words QUERIES = new Words("SELECT WITH VALUES TABLE (");
  private static final Pattern CURSOR_OPTIONS =
      Pattern.compile(
          "( (BINARY|A?SENSITIVE|INSENSITIVE|(NO )?SCROLL))* CURSOR( WITH(OUT)? HOLD)?");
  private static final Pattern DIRECTION =
      Pattern.compile(
          "( NEXT| PRIOR| FIRST| LAST|( ABSOLUTE| RELATIVE| FORWARD| BACKWARD)?( ALL|( [+-])? \\d+)?)( FROM| IN)?");
  private static final Pattern FORWARD =
      Pattern.compile("(?: NEXT| FORWARD)?(?: ALL|(?: \\+)? (\\d{1,18}))?");

  private final StatementText statement;
  private final Tokens tokens;
  private final int end;

  private UtilityReader(StatementText statement) {
    this.statement = statement;
    this.tokens = statement.tokens();
    this.end = tokens.size();
  }

  /** Null for a statement that goes to the planner as it is. */
  public static @Nullable Utility read(StatementText statement) throws SQLException {
    UtilityReader reader = new UtilityReader(statement);
    return switch (statement.tokens().get(0).keyword()) {
      case "PREPARE" -> reader.prepare();
      case "EXECUTE" -> reader.execute();
      case "DEALLOCATE" -> reader.deallocate();
      case "DECLARE" -> reader.declare();
      case "FETCH", "MOVE" -> reader.fetch();
      case "CLOSE" -> new Utility.Close(reader.lastNameOrAll(1));
      case "COPY" -> reader.copy();
      case "LOCK" -> reader.lock();
      case "UNLISTEN" -> reader.harmlessIf(reader.end == 2, "UNLISTEN");
      case "SET" -> reader.applicationName();
      default -> null;
    };
  }

  private Utility prepare() throws SQLException {
    int as = tokens.get(2).is("(") ? tokens.after(2) : 2;
    require(tokens.get(as).is("AS") && as + 1 < end);
    return new Utility.Prepare(name(1), list(2), statement.part(as + 1, end));
  }

  private Utility execute() throws SQLException {
    require(end == 2 || (tokens.get(2).is("(") && tokens.after(2) == end));
    return new Utility.Execute(name(1), list(2));
  }

  private Utility deallocate() throws SQLException {
    return new Utility.Deallocate(lastNameOrAll(end == 3 && tokens.get(1).is("PREPARE") ? 2 : 1));
  }

  private Utility declare() throws SQLException {
    int at = 2;
    while (at < end && !tokens.get(at).is("FOR")) {
      at++;
    }
    String options = words(2, at);
    require(CURSOR_OPTIONS.matcher(options).matches());
    return new Utility.Declare(name(1), options, query(at + 1, end));
  }

  private Utility fetch() throws SQLException {
    Matcher form = DIRECTION.matcher(words(1, end - 1));
    require(end > 1 && form.matches());
    String direction = form.group(1);
    Matcher forward = FORWARD.matcher(direction);
    long rows =
        !forward.matches()
            ? 0
            : direction.endsWith("ALL") ? Long.MAX_VALUE : NumberUtils.toLong(forward.group(1), 1);
    return new Utility.Fetch(tokens.get(0).is("MOVE"), direction, rows, name(end - 1));
  }

  private Utility copy() throws SQLException {
    DottedName table = DottedName.at(tokens, 1);
    int open = table == null ? 1 : table.span().to();
    int to = tokens.get(open).is("(") ? tokens.after(open) : open;
    if (!tokens.are(to, "TO", "STDOUT")) {
      throw SqlState.refusal(
          "this COPY",
          "it would write to a table, or use the source's files",
          "Use COPY ... TO STDOUT");
    }
    CopyOptions options = CopyOptions.read(tokens, to + 2);
    if (options == null) {
      throw unknownForm();
    } else if (table == null) {
      return new Utility.CopyQuery(query(open + 1, to - 1), options);
    }
    for (int at = open + 1; at < to - 1; at++) {
      require((at - open) % 2 == 1 ? tokens.get(at).isName() : tokens.get(at).is(","));
    }
    return new Utility.CopyTable(table, String.join(",", list(open)), options);
  }

  /** This mode is the one that any query takes. A stronger one could block other sessions. */
  private Utility lock() throws SQLException {
    int mode = end - (tokens.get(end - 1).is("NOWAIT") ? 5 : 4);
    if (!tokens.are(mode, "IN", "ACCESS", "SHARE", "MODE")) {
      throw SqlState.refusal(
          "this LOCK", "it could block other sessions", "Lock IN ACCESS SHARE MODE");
    }
    return harmlessIf(
        tokens.slice(0, mode).stream()
            .allMatch(token -> token.isName() || token.keyword().matches("[.,*]")),
        "LOCK TABLE");
  }

  /**
   * Drivers and pools send this with each connect or loan. Unlike other settings, it outdates no
   * plan.
   */
  private @Nullable Utility applicationName() {
    boolean plain =
        end == 4
            && tokens.get(1).is("APPLICATION_NAME")
            && tokens.get(2).keyword().matches("=|TO")
            && tokens.get(3).type() == Token.Type.STRING;
    return plain ? new Utility.Harmless(statement.sql(), "SET") : null;
  }

  private Utility harmlessIf(boolean known, String tag) throws SQLException {
    require(known);
    return new Utility.Harmless(statement.sql(), tag);
  }

  private StatementText query(int from, int to) throws SQLException {
    require(
        from < to
            && QUERIES.has(tokens.get(from))
            && tokens.split(new Span(from, to), ";").size() == 1
            && !tokens.get(to - 1).is(";"));
    return statement.part(from, to);
  }

  /** The items between the parentheses at an index; none if none open there. */
  private List<String> list(int open) {
    return !tokens.get(open).is("(")
        ? List.of()
        : tokens.split(new Span(open + 1, tokens.partner(open)), ",").stream()
            .map(tokens::text)
            .toList();
  }

  /** Keywords, signs and numbers, each after a space. */
  private String words(int from, int to) {
    StringBuilder words = new StringBuilder();
    for (int at = from; at < Math.min(to, from + 10); at++) {
      Token token = tokens.get(at);
      words.append(' ').append(token.type() == Token.Type.NUMBER ? token.text() : token.keyword());
    }
    return words.toString();
  }

  private @Nullable String lastNameOrAll(int at) throws SQLException {
    require(at == end - 1);
    return tokens.get(at).is("ALL") ? null : name(at);
  }

  private String name(int at) throws SQLException {
    require(tokens.get(at).isName());
    return tokens.get(at).value();
  }

  private void require(boolean known) throws SQLException {
    if (!known) {
      throw unknownForm();
    }
  }

  private SQLException unknownForm() {
    return SqlState.refusal(
        "this " + tokens.get(0).keyword(),
        "it does not know that form",
        "Check the syntax, or write it in a plainer way");
  }
}
