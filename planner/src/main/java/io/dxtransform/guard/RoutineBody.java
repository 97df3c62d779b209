package io.dxtransform.guard;

import io.dxtransform.catalog.Routine;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each statement of a routine's body is of a kind that does no more than its words say.
 * {@code RETURN (SELECT count(*) FROM orders)} is, and {@code EXECUTE query} is not.
 */
final class RoutineBody {
  private static final String COMMON =
      "SELECT WITH ( RETURN IF ELSEIF CASE WHEN WHILE FOR OPEN FETCH CLOSE GET ";
  private static final Words POSTGRES_STATEMENTS =
      new Words(
          COMMON
              + "VALUES TABLE ELSIF FOREACH EXIT CONTINUE RAISE ASSERT PERFORM NULL CALL MOVE"
              + " INSERT UPDATE DELETE MERGE");
  private static final Words MYSQL_STATEMENTS =
      new Words(COMMON + "UNTIL LEAVE ITERATE DECLARE SET SIGNAL RESIGNAL");

  /** A statement may follow each of these, if the word itself stands where a statement could. */
  private static final Words OPEN_A_BLOCK = new Words("BEGIN ATOMIC LOOP REPEAT ELSE EXCEPTION ;");

  private static final Words END_A_CONDITION = new Words("THEN ELSE LOOP DO ;");
  private static final Words WRITES = new Words("INSERT UPDATE DELETE MERGE");
  private static final Words FILES = new Words("OUTFILE DUMPFILE");
  private static final Words BEFORE_A_QUERY = new Words("IN QUERY FOR");

  private final Routine routine;
  private final boolean postgres;
  private final Set<String> variables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private Tokens tokens;
  private @Nullable String obstacle;
  private boolean declaring;

  RoutineBody(Routine routine, Dialect dialect) throws SQLException {
    this.routine = routine;
    postgres = routine.form() != Routine.Form.STORED_FUNCTION;
    tokens = new Tokens(Lexer.read(routine.text(), dialect, ParameterStyle.NUMBERED));
    if (!postgres) {
      skipHeader();
    }
    int at = 0;
    while (at < tokens.size() && obstacle == null) {
      at = statement(at);
    }
    for (at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (token.is("EXECUTE") && postgres) {
        obstacle = "runs dynamic SQL";
      } else if (FILES.has(token) && !postgres) {
        obstacle = "writes a file";
      } else if (token.is("FETCH") && BEFORE_A_QUERY.has(tokens.get(at - 1))) {
        requireOwnCursor();
      }
    }
  }

  Tokens tokens() {
    return tokens;
  }

  /** What it does that we cannot follow, as in "runs dynamic SQL"; or null. */
  @Nullable String obstacle() {
    return obstacle;
  }

  boolean writes() {
    return postgres && tokens.slice(tokens.all()).stream().anyMatch(WRITES::has);
  }

  /** The parts of a stored function in which a table's name can stand. */
  List<Span> queries() {
    List<Span> queries = new ArrayList<>();
    for (Span statement : tokens.split(tokens.all(), ";")) {
      for (int at = statement.from(); at < statement.to(); at = tokens.after(at)) {
        if (tokens.get(at).is("SELECT")
            || tokens.get(at).is("WITH")
            || tokens.get(at).is("TABLE")) {
          queries.add(new Span(at, statement.to()));
          break;
        } else if (tokens.opens(at)) {
          queries.add(new Span(at, tokens.after(at)));
        }
      }
    }
    return queries;
  }

  /** Leaves out {@code CREATE FUNCTION f(...) RETURNS ...}, and notes the parameters. */
  private void skipHeader() throws SQLException {
    int at = 0;
    while (at < tokens.size() && !tokens.opens(at)) {
      at++;
    }
    tokens
        .split(new Span(at + 1, tokens.partner(at)), ",")
        .forEach(each -> variables.add(tokens.get(each.from()).value()));
    for (at = tokens.after(at);
        at < tokens.size() && !tokens.get(at).is("BEGIN") && !tokens.get(at).is("RETURN");
        at = tokens.after(at)) {
      if (END_A_CONDITION.has(tokens.get(at)) || tokens.get(at).is("REPEAT")) {
        obstacle = "starts with neither BEGIN nor RETURN";
      }
    }
    tokens = new Tokens(tokens.slice(Math.min(at, tokens.size()), tokens.size()));
  }

  /** Checks what stands where a statement can start, and returns the next such index. */
  private int statement(int at) {
    Token first = tokens.get(at);
    if (postgres && (first.is("<<") || first.is("#"))) {
      // <<label>> and #variable_conflict use_column
      return at + 3;
    } else if (!postgres && tokens.get(at + 1).is(":")) {
      return at + 2;
    } else if (OPEN_A_BLOCK.has(first) || (postgres && first.is("DECLARE"))) {
      declaring = first.is("DECLARE") || (declaring && !first.is("BEGIN"));
      return at + 1;
    } else if (!postgres && tokens.are(at + 2, "HANDLER", "FOR")) {
      return afterConditions(at + 4);
    } else if (first.is("END") || declaring) {
      return end(at, true);
    } else if (postgres && isAssignment(at)) {
      return end(at, false);
    } else if (!(postgres ? POSTGRES_STATEMENTS : MYSQL_STATEMENTS).has(first)) {
      obstacle = "has a statement that starts with " + StringUtils.abbreviate(first.text(), 30);
    } else if (first.is("FETCH") || first.is("MOVE") || first.is("CLOSE")) {
      requireOwnCursor();
    } else if (first.is("DECLARE")) {
      for (int name = at + 1; tokens.get(name - 1).is(",") || name == at + 1; name += 2) {
        variables.add(tokens.get(name).value());
      }
    } else if (first.is("SET")) {
      tokens.split(new Span(at + 1, end(at, true)), ",").forEach(this::requireOwnVariable);
    }
    return end(at, false);
  }

  /** The index after the statement, or after the THEN or LOOP that ends its condition. */
  private int end(int from, boolean onlyAtSemicolon) {
    int openCases = 0;
    for (int at = tokens.after(from); at < tokens.size(); at = tokens.after(at)) {
      Token token = tokens.get(at);
      openCases = Math.max(0, openCases + (token.is("CASE") ? 1 : token.is("END") ? -1 : 0));
      if (token.is(";") || (!onlyAtSemicolon && openCases == 0 && END_A_CONDITION.has(token))) {
        return at + 1;
      }
    }
    return tokens.size();
  }

  /** Skips the list after HANDLER FOR, such as {@code NOT FOUND, SQLSTATE '23000', 1062}. */
  private int afterConditions(int from) {
    int at = from;
    do {
      at +=
          tokens.are(at, "SQLSTATE", "VALUE")
              ? 3
              : tokens.get(at).is("SQLSTATE") || tokens.get(at).is("NOT") ? 2 : 1;
    } while (tokens.get(at++).is(","));
    return at - 1;
  }

  private boolean isAssignment(int from) {
    int at = from + 1;
    while (tokens.get(at).is(".") || tokens.get(at).is("[")) {
      at = tokens.get(at).is(".") ? at + 2 : tokens.after(at);
    }
    return routine.form() == Routine.Form.PLPGSQL
        && (tokens.get(at).is(":=") || tokens.get(at).is("="));
  }

  /** PostgreSQL finds a cursor by name, so a caller could hand in one of ours, with raw rows. */
  private void requireOwnCursor() {
    boolean opens = tokens.slice(tokens.all()).stream().anyMatch(token -> token.is("OPEN"));
    if (postgres && (!opens || routine.signature().contains("refcursor"))) {
      obstacle = "reads a cursor that it may not have opened";
    }
  }

  private void requireOwnVariable(Span assignment) {
    Token target = tokens.get(assignment.from());
    boolean own =
        target.type() == Token.Type.VARIABLE
            ? !target.text().startsWith("@@")
            : variables.contains(target.value());
    if (!own) {
      obstacle = "changes a setting";
    }
  }
}
