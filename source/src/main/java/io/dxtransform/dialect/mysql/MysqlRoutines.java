package io.dxtransform.dialect.mysql;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Routine;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SessionSettings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Tells what a word before a parenthesis means to MySQL. */
final class MysqlRoutines {
  /** How the server answers a call that it takes for a stored function's, and cannot make. */
  private static final List<Integer> NOT_NATIVE = Arrays.asList(1044, 1046, 1305, 1370, 1630);

  /**
   * The server matches routine names without regard to case or accents, so it does the matching.
   */
  private static final String STORED =
      "SELECT ROUTINE_SCHEMA, ROUTINE_NAME FROM information_schema.ROUTINES"
          + " WHERE ROUTINE_SCHEMA = ? AND ROUTINE_NAME = ? AND ROUTINE_TYPE = 'FUNCTION'";

  private static final Pattern FOREIGN_MODE = Pattern.compile("ORACLE|MSSQL");

  private final Dialect dialect;
  private final SideSession side;
  private final Queries queries;
  private final Map<String, Boolean> natives = new HashMap<>();

  MysqlRoutines(Dialect dialect, SideSession side) {
    this.dialect = dialect;
    this.side = side;
    this.queries = new Queries(side);
  }

  /**
   * Whether the server's own function or keyword wins over any stored one. That depends on the
   * release and on the spelling: {@code count(}, {@code count (} and {@code `count`(} all differ.
   */
  boolean isNative(Reference call) throws SQLException {
    if (!call.name().schema().isEmpty()) {
      return false;
    }
    String spelling = call.spelling().toLowerCase(Locale.ROOT);
    Boolean known = natives.get(spelling);
    if (known == null) {
      known =
          !side.errorIn("SELECT " + call.spelling() + ")")
              .filter(error -> NOT_NATIVE.contains(error.getErrorCode()))
              .isPresent();
      // Users' routines are not remembered, since a loadable function can take such a name.
      if (known) {
        natives.put(spelling, known);
      }
    }
    return known;
  }

  static List<Routine> ofNative(String name) {
    Name builtIn = new Name("", name);
    return MysqlDialect.BUILT_INS.allowsFunction(name)
        ? Collections.emptyList()
        : Collections.singletonList(
            MysqlDialect.BUILT_INS.allowsFunctionWithWrites(name)
                ? new Routine(builtIn, Routine.Form.WRITING, "")
                : Routine.unlisted(builtIn));
  }

  List<Routine> stored(Reference call) throws SQLException {
    String schema = call.name().schema();
    if (schema.isEmpty()) {
      schema = call.home().isEmpty() ? dialect.settings().currentSchema() : call.home();
    }
    List<Routine> found = new ArrayList<>();
    for (Name name : queries.names(STORED, schema, call.name().name())) {
      // ROUTINE_DEFINITION has lost the escapes in its strings.
      found.addAll(
          queries.list("SHOW CREATE FUNCTION " + dialect.quote(name), row -> read(name, row)));
    }
    // The user's own text can call no function that the user cannot see. A bare word is then a
    // keyword, or the source rejects the statement before it runs.
    if (found.isEmpty() && !(call.home().isEmpty() && call.name().schema().isEmpty())) {
      Name missing = new Name(schema, call.name().name());
      found.add(
          Routine.missing(
              missing, side.errorIn("SELECT " + dialect.quote(missing) + "()").orElse(null)));
    }
    return found;
  }

  /** A body keeps the SQL mode that it was created in, but our lexer follows the session's. */
  private Routine read(Name name, ResultSet row) throws SQLException {
    String mode = row.getString(2);
    String text = row.getString(3);
    if (StringUtils.isEmpty(text)) {
      return new Routine(
          name, Routine.Form.OPAQUE, "a stored function whose body this login may not see");
    }
    SessionSettings session = dialect.settings();
    boolean sameMode =
        !FOREIGN_MODE.matcher(mode).find()
            && (text.indexOf('\\') < 0
                || mode.contains("NO_BACKSLASH_ESCAPES") != session.backslashEscapes())
            && (text.indexOf('"') < 0
                || mode.contains("ANSI_QUOTES") != session.doubleQuotesMakeStrings());
    return sameMode
        ? new Routine(name, Routine.Form.STORED_FUNCTION, text)
        : new Routine(
            name, Routine.Form.OPAQUE, "a stored function that was made in another sql_mode");
  }
}
