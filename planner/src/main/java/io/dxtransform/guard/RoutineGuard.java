package io.dxtransform.guard;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Routine;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Follows all the code that one statement could run, and refuses the statement unless none of it
 * reaches a protected table. With
 *
 * <pre>CREATE FUNCTION cents(n numeric) ... AS 'SELECT n * 100'
 * CREATE FUNCTION phone_of(i int) ... AS 'SELECT phone FROM customers WHERE id = i'</pre>
 *
 * <p>a call of {@code cents} passes. One of {@code phone_of} is refused, and so is every function,
 * operator, cast and domain that leads to it.
 */
final class RoutineGuard {
  /** How pg_dump makes a setting that older servers lack. */
  private static final Pattern PG_DUMP_SETTING =
      Pattern.compile(
          "SELECT set_config\\(name, '(view|view, foreign-table)', false\\) FROM pg_settings"
              + " WHERE name = 'restrict_nonsystem_relation_kind' ?;?");

  /** The operators and functions that our own SQL uses without a schema. */
  private static final String OWN_SQL =
      "a = a <> a < a <= a > a >= a || a + a - a LIKE upper(mod(repeat(date_trunc())))";

  private final ProtectedCatalog catalog;
  private final Dialect dialect;
  private final TableResolver tables;
  private final Deque<Use> pending = new ArrayDeque<>();
  private final Set<Reference> asked = new HashSet<>();
  private final Set<String> followed = new HashSet<>();
  private final Set<String> types = new HashSet<>();

  /** Operators and casts of types that the statement has not been seen to use yet. */
  private final List<Use> waiting = new ArrayList<>();

  private boolean runsUserCode;
  private boolean overloadsBuiltIns;
  private boolean writes;

  RoutineGuard(ProtectedCatalog catalog, TableResolver tables) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.tables = tables;
  }

  /**
   * Notes the user's statement, whose tables are resolved.
   *
   * @return whether it calls set_config
   */
  boolean addStatement(Outline outline) throws SQLException {
    References references = References.in(outline, dialect, "");
    boolean configures = false;
    for (DottedName call : references.calls().keySet()) {
      if (isSetConfig(call)) {
        requireLoneSetting(outline, call.span().to());
        configures = true;
      }
    }
    requireNoSequence(outline.tokens());
    add(references.all(), "");
    return configures;
  }

  /**
   * Notes a view's or policy's query, whose tables are resolved.
   *
   * @param where as in " in the view v"
   */
  References addDefinition(Outline definition, String schema, String where) throws SQLException {
    // A dialect with a search path prints each name with the schema that it was resolved to.
    References references =
        References.in(definition, dialect, dialect.has(Trait.SEARCH_PATH) ? "" : schema);
    addHidden(references, definition.tokens(), where);
    return references;
  }

  /** Notes the casts that the source makes to assign a value, or that our own SQL makes. */
  void addCasts() throws SQLException {
    if (dialect.has(Trait.USER_OPERATORS)) {
      add(Collections.singleton(Reference.ALL_CASTS), "");
    }
  }

  /** Notes a type that a client named as it bound a parameter. */
  void addParameterType(String name) throws SQLException {
    Tokens cast = new Tokens(Lexer.read("NULL::" + name, dialect));
    addHidden(References.inSignature(cast, dialect), cast, "");
  }

  private void addHidden(References references, Tokens tokens, String where) throws SQLException {
    for (DottedName call : references.calls().keySet()) {
      if (isSetConfig(call)) {
        throw unknownSetting(where);
      } else if (dialect.has(Trait.DIAGNOSTICS)
          && call.last().value().matches("(?i)found_rows|row_count")) {
        throw SqlState.refusal(
            call + "()" + where,
            "it could count the rows of the driver's own SQL",
            "Call it by itself");
      }
    }
    requireNoSequence(tokens);
    add(references.all(), where);
  }

  private void add(Set<Reference> references, String where) throws SQLException {
    Set<Reference> fresh = new LinkedHashSet<>(references);
    fresh.removeIf(reference -> !asked.add(reference));
    for (List<Routine> meanings : catalog.routines(fresh).values()) {
      meanings.forEach(routine -> pending.add(new Use(routine, where)));
    }
  }

  /**
   * Follows all that was noted. It runs when no view is half followed, since a function may read
   * the very view that calls it.
   */
  void followAll() throws SQLException {
    while (!pending.isEmpty()) {
      Use use = pending.remove();
      if (!applies(use.routine)) {
        waiting.add(use);
      } else if (followed.add(use.routine.toString())) {
        follow(use);
      }
    }
  }

  private boolean applies(Routine routine) {
    return routine.operandTypes().isEmpty() || !Collections.disjoint(types, routine.operandTypes());
  }

  private void follow(Use use) throws SQLException {
    Routine routine = use.routine;
    String inside = " in " + routine.name() + use.where;
    if (routine.isType() && types.add(routine.name().name())) {
      pending.addAll(waiting);
      waiting.clear();
    }
    overloadsBuiltIns |= routine.overloadsBuiltIn();
    if (catalog.allows(routine.name())) {
      runsUserCode = true;
      return;
    }
    switch (routine.form()) {
      case OPAQUE:
      case MISSING:
        SQLException error = use.where.isEmpty() ? routine.error() : null;
        throw error != null ? error : refusal(use, "it is " + routine.text());
      case WRITING:
        requireWrites(routine.name() + use.where);
        break;
      case DECLARATION:
        break;
      default:
        runsUserCode = true;
        followBody(use, inside);
    }
    if (!routine.signature().isEmpty()) {
      Tokens signature =
          new Tokens(Lexer.read(routine.signature(), dialect, ParameterStyle.NUMBERED));
      addHidden(References.inSignature(signature, dialect), signature, inside);
    }
  }

  private void followBody(Use use, String inside) throws SQLException {
    Routine routine = use.routine;
    String home = routine.name().schema();
    RoutineBody body;
    Outline queries;
    try {
      body = new RoutineBody(routine, dialect);
      boolean scanned = routine.form() == Routine.Form.STORED_FUNCTION && body.obstacle() == null;
      queries = scanned ? Outline.of(body.tokens(), body.queries(), dialect) : null;
    } catch (SQLException e) {
      throw refusal(use, "its body is not plain enough to follow");
    }
    if (body.obstacle() != null) {
      throw refusal(use, "it " + body.obstacle());
    } else if (body.writes()) {
      requireWrites(routine.name() + use.where);
    }
    if (queries != null) {
      Name table = tables.inspect(queries, home, inside);
      if (table != null) {
        throw refusal(use, "it reads the protected table " + table);
      }
      return;
    }
    References references = References.inBody(body.tokens(), dialect, home);
    Set<Reference> words = new LinkedHashSet<>(references.all());
    words.removeIf(word -> word.kind() != Reference.Kind.RELATION);
    references.all().removeAll(words);
    for (List<Routine> relations : catalog.routines(words).values()) {
      for (Routine relation : relations) {
        read(use, relation.name(), body.writes(), inside);
      }
    }
    addHidden(references, body.tokens(), inside);
  }

  /** Follows a relation that a routine's body may name. */
  private void read(Use reader, Name name, boolean mayWrite, String inside) throws SQLException {
    SourceTable relation = catalog.find(name);
    if (relation == null) {
      throw refusal(reader, "the catalog does not say what " + name + " is");
    }
    relation.requireUniformChildren();
    Name table = tables.through(relation);
    if (table != null) {
      throw refusal(reader, "it reads the protected table " + table);
    } else if (mayWrite && !relation.relation().isSystem()) {
      tables.requireContainedWrite(relation);
    }
    add(
        Collections.singleton(new Reference(Reference.Kind.TYPE, name.schema(), name.name())),
        inside);
  }

  private static SQLException refusal(Use use, String why) {
    Name name = use.routine.name();
    return SqlState.refusal(
        name + use.where,
        why,
        "If it shows nothing raw, list \"" + name + "\" under \"allow\" in the rules");
  }

  /** Refuses {@code NEXT VALUE FOR s} and H2's {@code s.NEXTVAL}, which write. */
  private void requireNoSequence(Tokens tokens) throws SQLException {
    for (int at = 0; at < tokens.size(); at++) {
      if (tokens.are(at, "NEXT", "VALUE", "FOR")
          || (tokens.get(at).is(".")
              && tokens.get(at + 1).value().equalsIgnoreCase("NEXTVAL")
              && !tokens.opens(at + 2))) {
        requireWrites("NEXT VALUE");
      }
    }
  }

  private void requireWrites(String what) throws SQLException {
    writes = true;
    if (!catalog.rules().allowWrites()) {
      throw WriteGuard.refusal(what);
    }
  }

  private boolean isSetConfig(DottedName call) {
    return dialect.has(Trait.SET_CONFIG) && call.last().value().equals("set_config");
  }

  /** With a table in the statement, the setting could change at any later row. */
  private void requireLoneSetting(Outline outline, int open) throws SQLException {
    Tokens tokens = outline.tokens();
    List<Span> arguments = tokens.split(new Span(open + 1, tokens.partner(open)), ",");
    Token setting = tokens.get(open + 1);
    if (PG_DUMP_SETTING.matcher(tokens.text(tokens.all())).matches()) {
      return;
    } else if (!outline.items().isEmpty()
        || outline.blocks().size() != 1
        || arguments.size() != 3
        || arguments.get(0).size() != 1
        || setting.type() != Token.Type.STRING
        || setting.value().contains("\\")) {
      throw unknownSetting("");
    }
    String value = arguments.get(1).size() == 1 ? tokens.get(arguments.get(1).from()).value() : "";
    Command.requireHarmless(
        Arrays.asList(
            "set", setting.value().toLowerCase(Locale.ROOT), value.toLowerCase(Locale.ROOT)),
        catalog);
  }

  private static SQLException unknownSetting(String where) {
    return SqlState.refusal(
        "set_config" + where,
        "it cannot tell what is set, or when",
        "Use SET, or call it with a literal name in a query of its own");
  }

  /** Whether the statement calls a routine that a user wrote. */
  boolean runsUserCode() {
    return runsUserCode;
  }

  /** Whether a user's code may stand behind one of the statement's built-in names. */
  boolean overloadsBuiltIns() {
    return overloadsBuiltIns;
  }

  /** Whether some of the code writes. */
  boolean writes() {
    return writes;
  }

  /** Whether a user's code could stand behind a name in the SQL form of a step. */
  boolean overloadsOwnSql() throws SQLException {
    if (!dialect.has(Trait.USER_OPERATORS)) {
      return false;
    }
    Tokens own = new Tokens(Lexer.read(OWN_SQL, dialect));
    Set<Reference> used = References.inSignature(own, dialect).all();
    used.removeIf(reference -> reference.kind() == Reference.Kind.TYPE);
    return catalog.routines(used).values().stream()
        .flatMap(List::stream)
        .anyMatch(
            routine ->
                applies(routine)
                    && (routine.overloadsBuiltIn() || routine.form() == Routine.Form.OPAQUE));
  }

  /** A routine, and how the statement comes to it, as in " in f in the view v". */
  private static final class Use {
    final Routine routine;
    final String where;

    Use(Routine routine, String where) {
      this.routine = routine;
      this.where = StringUtils.abbreviate(where, 300);
    }
  }
}
