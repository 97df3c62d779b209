package io.dxtransform.guard;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Routine;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import io.dxtransform.table.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks up the tables of one statement, and of the views that it reads. */
final class TableResolver {
  private static final Words CURRENT_LOGIN = new Words("CURRENT_USER CURRENT_ROLE");

  private final ProtectedCatalog catalog;
  private final Dialect dialect;
  private final WriteGuard writes;

  /** For each relation met, a protected table that its definition reads, if any. */
  private final Map<Name, Optional<Name>> reached = new HashMap<>();

  private final Map<Name, Outline> definitions = new HashMap<>();
  private final Map<Name, References> references = new HashMap<>();
  private final Set<Name> readIndirectly = new HashSet<>();
  private final RoutineGuard routines;
  private int depth;

  TableResolver(ProtectedCatalog catalog, WriteGuard writes) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.writes = writes;
    this.routines = new RoutineGuard(catalog, this);
  }

  /** The code that the statement and its views could run. */
  RoutineGuard routines() {
    return routines;
  }

  /** The relations under views, policies and routines, and the views that were expanded. */
  Set<Name> readIndirectly() {
    return readIndirectly;
  }

  /** Resolves each item, and returns a protected table that the statement reaches, or null. */
  @Nullable Name resolve(Outline outline) throws SQLException {
    return resolve(outline, "", "");
  }

  /** The schema and the place are empty for the user's own text. */
  private @Nullable Name resolve(Outline outline, String schema, String where) throws SQLException {
    Name first = null;
    for (FromItem item : outline.items()) {
      DottedName name = item.name();
      SourceTable table =
          name == null || item.cte() != null ? null : find(name, outline.tokens(), schema, where);
      if (table != null) {
        item.resolveTo(table);

        if (!item.only()) {
          table.requireUniformChildren();
        }
        // A view or routine would read the real counters, since its text is not sent.
        Name found =
            where.isEmpty() && catalog.withoutCounters(table) != null ? null : through(table);
        first = first == null ? found : first;
      }
    }
    return first;
  }

  private @Nullable SourceTable find(DottedName name, Tokens tokens, String schema, String where)
      throws SQLException {
    boolean dual =
        name.last().is("DUAL") && (dialect.hasKeyword("DUAL") || dialect.has(Trait.IMPLICIT_DUAL));
    List<String> parts = new ArrayList<>(name.values());
    if (parts.size() == 1 && !schema.isEmpty() && !dialect.has(Trait.SEARCH_PATH)) {
      parts.add(0, schema);
    }
    SourceTable table = dual && dialect.hasKeyword("DUAL") ? null : catalog.find(parts);
    if (table != null || dual || (where.isEmpty() && writes.isTemporary(name))) {
      return table;
    } else if (!where.isEmpty()) {
      throw SqlState.refusal(
          "to read " + name + where,
          "this user may not look at it",
          "Grant SELECT on it or, if nothing raw comes of it, list what reads it under \"allow\"");
    }
    // Most likely there is no such table, and the source says so best.
    catalog.raw().tryQuery("SELECT 1 FROM " + tokens.text(name.span()) + " WHERE 1 = 0");
    throw SqlState.refusal(
        "to read " + name,
        "the catalog does not say what it is",
        "Name a table or view that the catalog lists");
  }

  /** The protected table that reading a relation reaches, or null. */
  @Nullable Name through(SourceTable table) throws SQLException {
    Name name = table.name();
    Optional<Name> known = reached.get(name);
    if (known == null) {
      // A relation that leads back to itself adds nothing the second time.
      reached.put(name, Optional.empty());
      if (++depth > Tokens.DEEPEST) {
        throw SqlState.LIMIT_EXCEEDED.error("Views nest deeper than " + Tokens.DEEPEST + ".");
      }
      known = Optional.ofNullable(follow(table));
      depth--;
      reached.put(name, known);
    }
    return known.orElse(null);
  }

  private @Nullable Name follow(SourceTable table) throws SQLException {
    table.requireShown();
    Relation relation = table.relation();
    Name name = table.name();
    if (!catalog.allows(name)) {
      for (String policy : relation.policies()) {
        Name read =
            inspect(
                scan("SELECT " + policy), name.schema(), " in a row security policy of " + name);
        if (read != null) {
          throw unseen(name, "its row security policy reads the protected table " + read);
        }
      }
    }
    Name own = table.isProtected() ? name : null;
    Relation.Nature nature = relation.nature();
    if (catalog.allows(name)
        || nature == Relation.Nature.TABLE
        || nature == Relation.Nature.SYSTEM) {
      return own;
    } else if (nature == Relation.Nature.OPAQUE && own != null) {
      // A rule on a foreign table says what to do with the rows that it shows.
      return own;
    } else if (nature == Relation.Nature.OPAQUE || nature == Relation.Nature.OPAQUE_VIEW) {
      throw unseen(name, "it is " + relation.detail() + ", so it might show a protected table");
    }
    Outline definition = scan(relation.detail());
    String where = " in the view " + name;
    Name read = resolve(definition, name.schema(), where);
    references.put(name, routines.addDefinition(definition, name.schema(), where));
    if (read == null || own != null) {
      // Any other view's query becomes part of the statement.
      noteReadIndirectly(definition);
    }
    if (read != null && nature == Relation.Nature.SNAPSHOT) {
      throw unseen(name, "it is a materialized view that holds raw values of " + read);
    } else if (read != null) {
      definitions.put(name, definition);
    }
    return own != null ? own : read;
  }

  /**
   * Tells a protected item what its chain alone does not: its query, condition and computed fields.
   */
  void complete(FromItem item) throws SQLException {
    SourceTable table = Objects.requireNonNull(item.table());
    if (definitions.containsKey(table.name())) {
      if (!item.extras().isEmpty()) {
        throw unexpandable(table, "it has a hint or a sample");
      }
      item.expandTo(expand(table));
    }
    if (table.hasCondition()) {
      item.restrictTo(catalog.condition(table));
    }
    for (int field : table.computable().keySet()) {
      String expression = Objects.requireNonNull(table.relation().generated().get(field));
      TableResolver alone = new TableResolver(catalog, writes);
      try {
        Outline query = scan("SELECT " + expression);
        if (alone.inspect(query, table.name().schema(), " in a generated column") == null) {
          alone.routines.followAll();
          item.computed().put(field, Sql.text(query.tokens().slice(1, query.tokens().size())));
        }
      } catch (SQLException e) {
        // The column then stays NULL, as the chain leaves it.
        if (!SqlState.REFUSED.isStateOf(e)) {
          throw e;
        }
      }
    }
  }

  private Outline scan(String sql) throws SQLException {
    return Outline.of(new Tokens(Lexer.read(sql, dialect)), dialect);
  }

  /**
   * Looks up what stored SQL of a schema reads and calls, and returns a protected table or null.
   */
  @Nullable Name inspect(Outline definition, String schema, String where) throws SQLException {
    Name read = resolve(definition, schema, where);
    routines.addDefinition(definition, schema, where);
    noteReadIndirectly(definition);
    return read;
  }

  private void noteReadIndirectly(Outline definition) {
    for (FromItem item : definition.items()) {
      SourceTable table = item.table();
      if (table != null && readIndirectly.add(table.name())) {
        Optional.ofNullable(definitions.get(table.name())).ifPresent(this::noteReadIndirectly);
      }
    }
  }

  /** Refuses a write that could change, show or tell of a protected table's rows. */
  void requireContainedWrite(SourceTable target) throws SQLException {
    routines.addCasts();
    for (Name written : writes.changedWith(target)) {
      for (String expression : catalog.raw().writeExpressions(written)) {
        Name read =
            inspect(
                scan("SELECT " + expression),
                written.schema(),
                " in a default or check of " + written);
        if (read != null) {
          throw WriteGuard.refusal(
              target, "a default or check of " + written + " reads the protected table " + read);
        }
      }
    }
  }

  private static SQLException unseen(Name name, String why) {
    return SqlState.refusal("to read " + name, why, vouchFor(name));
  }

  private static String vouchFor(Name name) {
    return "List \""
        + name
        + "\" under \"allow\" in the rules, with a rule of its own for what it must not show";
  }

  /** The query of a view that reaches a protected table, fit to stand anywhere in a statement. */
  List<Token> expand(SourceTable view) throws SQLException {
    Outline definition = Objects.requireNonNull(definitions.get(view.name()));
    readIndirectly.add(view.name());
    Catalog raw = catalog.raw();
    if (!raw.mayRead(view.name())) {
      throw SqlState.refusal(
          "to read " + view.name(), "this user has no right to", "Ask for SELECT on it");
    }
    Edits edits = new Edits(definition, catalog.dialect(), catalog.raw());
    for (FromItem item : definition.items()) {
      SourceTable table = item.table();
      if (table == null) {
        continue;
      } else if (!raw.mayRead(table.name())) {
        throw unexpandable(view, "this user may not read its table " + table.name());
      } else if (table.relation().rowSecurity() && !view.relation().runsAsReader()) {
        throw unexpandable(
            view, "row security on " + table.name() + " would apply to another user");
      }
      // A WITH query of the reader's must not capture the name.
      edits.replace(Objects.requireNonNull(item.name()).span(), dialect.quote(table.name()));
    }
    keepCalls(view, edits);
    List<Token> query = edits.apply();
    Rewriting rewriting = Objects.requireNonNull(dialect.rewriting());
    boolean barrier = view.relation().barrier();
    // H2 and MySQL keep a view's own column names apart from its query.
    String columns =
        view.relation().table().fields().stream()
            .map(field -> dialect.quote(field.name()))
            .collect(Collectors.joining(", "));
    if (!barrier && namesColumns(definition, view)) {
      return query;
    }
    List<Token> wrapped = new ArrayList<>(Lexer.read("SELECT * FROM (", dialect));
    wrapped.addAll(query);
    wrapped.addAll(
        Lexer.read(") dx_view (" + columns + ")" + (barrier ? rewriting.fence() : ""), dialect));
    return wrapped;
  }

  /** Keeps what the calls in a view mean, once its text stands in a statement of the reader's. */
  private void keepCalls(SourceTable view, Edits edits) throws SQLException {
    Map<DottedName, Reference> calls = Objects.requireNonNull(references.get(view.name())).calls();
    for (Map.Entry<DottedName, Reference> call : calls.entrySet()) {
      if (dialect.has(Trait.DEFINER_IS_CURRENT_USER)
          && !view.relation().runsAsReader()
          && CURRENT_LOGIN.has(call.getKey().last())) {
        throw unexpandable(view, "its " + call.getKey() + "() would no longer be its definer's");
      } else if (!dialect.has(Trait.SEARCH_PATH)) {
        for (List<Routine> meanings :
            catalog.routines(Collections.singleton(call.getValue())).values()) {
          if (meanings.size() == 1 && !meanings.get(0).name().schema().isEmpty()) {
            edits.replace(call.getKey().span(), dialect.quote(meanings.get(0).name()));
          }
        }
      }
    }
  }

  /** Whether a definition's first select list already gives its columns the view's names. */
  private static boolean namesColumns(Outline definition, SourceTable view) {
    List<String> names = new ArrayList<>();
    definition.blocks().stream()
        .filter(block -> block.role() == Block.Role.TOP)
        .limit(1)
        .flatMap(block -> block.outputs().stream())
        .forEach(output -> names.add(output.label()));
    return names.equals(
        view.relation().table().fields().stream().map(Field::name).collect(Collectors.toList()));
  }

  private static SQLException unexpandable(SourceTable view, String why) {
    return SqlState.refusal("to expand the view " + view.name(), why, vouchFor(view.name()));
  }
}
