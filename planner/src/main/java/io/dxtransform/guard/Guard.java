package io.dxtransform.guard;

import io.dxtransform.catalog.Name;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.listing.ColumnListings;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Lets a statement through only if every way in which it can reach a protected table is known. */
public final class Guard {
  /** Some databases run a second statement without a semicolon before it. */
  private static final Words NOT_IN_A_QUERY =
      new Words(
          "INSERT UPDATE DELETE MERGE EXEC EXECUTE CALL CREATE ALTER DROP TRUNCATE GRANT REVOKE"
              + " DECLARE SET USE NEXTVAL TABLE");

  private final ProtectedCatalog catalog;
  private final Dialect dialect;
  private final WriteGuard writes;
  private final ColumnListings listings;

  public Guard(ProtectedCatalog catalog) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.writes = new WriteGuard(catalog);
    this.listings = new ColumnListings(catalog);
  }

  /** The statement, or a query in its place if it is a SHOW COLUMNS that must be rewritten. */
  public List<Token> showAsQuery(List<Token> statement) throws SQLException {
    return listings.showAsQuery(statement);
  }

  /** The types are those that the client named as it bound parameters. */
  public CheckedStatement check(Tokens typed, Collection<String> parameterTypes)
      throws SQLException {
    Tokens tokens = IndexCounters.zeroed(typed, dialect);
    List<Command> commands = new ArrayList<>();
    List<Span> scanned = new ArrayList<>();
    for (Span statement : tokens.split(tokens.all(), ";")) {
      if (!statement.isEmpty()) {
        Command command = Command.of(tokens, statement, catalog);
        commands.add(command);
        addReadingParts(command, tokens, statement, scanned);
      }
    }
    Outline outline = Outline.of(tokens, scanned, dialect);
    TableResolver tables = new TableResolver(catalog, writes);
    for (int into : outline.intos()) {
      writes.admitInto(tokens, into);
    }
    boolean writing =
        !outline.intos().isEmpty() || outline.blocks().stream().anyMatch(Block::writes);
    if (writing && !catalog.rules().allowWrites()) {
      throw WriteGuard.refusal("a write inside a query");
    }
    Name reached = tables.resolve(outline);
    RoutineGuard routines = tables.routines();
    // PostgreSQL's session commands hold no expressions, and must get no query ahead of them.
    if ((!scanned.isEmpty() || !dialect.has(Trait.CONSTANT_SESSION_COMMANDS))
        && routines.addStatement(outline)) {
      commands.add(Command.SETTING);
    }
    for (String type :
        dialect.has(Trait.USER_OPERATORS) ? parameterTypes : Collections.<String>emptySet()) {
      routines.addParameterType(type);
    }
    if (reached != null) {
      routines.addCasts();
    }
    requireSteadyNames(commands, outline);
    requireContainedWrites(outline, tables);
    routines.followAll();
    if (writing || (routines.writes() && reached == null)) {
      commands.replaceAll(command -> command == Command.QUERY ? Command.WRITE : command);
    }
    if (reached != null) {
      requirePlainRead(commands, outline, reached);
    } else if (dialect.rewriting() == null) {
      requireStandardQuery(commands, outline);
    }
    return expand(commands, outline, tables, reached != null);
  }

  /** Resolves and expands a query that we made of one which has been checked. */
  public Outline expandOwn(Tokens query) throws SQLException {
    Outline outline = Outline.of(query, dialect);
    TableResolver tables = new TableResolver(catalog, writes);
    tables.resolve(outline);
    return expand(Collections.singletonList(Command.QUERY), outline, tables, true).outline();
  }

  /** Adds the parts of a statement in which a query can stand. */
  private void addReadingParts(Command command, Tokens tokens, Span statement, List<Span> parts)
      throws SQLException {
    if (command == Command.WRITE || command == Command.DDL) {
      parts.add(new Span(writes.admit(tokens, statement), statement.to()));
      return;
    } else if (command == Command.QUERY) {
      parts.add(statement);
      return;
    } else if (command == Command.CALL) {
      requireAllowedCall(DottedName.at(tokens, statement.from() + 1));
    }

    for (int at = statement.from(); at < statement.to(); at = tokens.after(at)) {
      if (tokens.opens(at)) {
        parts.add(new Span(at, tokens.after(at)));
      } else if (tokens.get(at).is("SELECT")
          || (tokens.get(at).is("TABLE") && command != Command.SHOW)) {
        throw SqlState.refusal(
            "a query inside this statement", "it has no parentheses", "Add them");
      }
    }
  }

  private void requireAllowedCall(@Nullable DottedName name) throws SQLException {
    Token qualifier = name == null ? null : name.qualifier();
    String schema = qualifier != null ? qualifier.value() : dialect.settings().currentSchema();
    if (name == null || !catalog.allows(new Name(schema, name.last().value()))) {
      throw SqlState.refusal(
          "CALL",
          "a procedure could read a protected table unseen",
          "If this one cannot, list it under \"allow\" in the rules");
    }
  }

  /** All of a text is read and resolved before any of it runs. */
  private static void requireSteadyNames(List<Command> commands, Outline outline)
      throws SQLException {
    boolean changes = commands.stream().anyMatch(Command::canChangeSession);
    List<Span> statements = outline.tokens().split(outline.tokens().all(), ";");
    if (!changes || statements.size() < 2) {
      return;
    }
    for (Token token : outline.tokens().slice(statements.get(1).from(), outline.tokens().size())) {
      if (!outline.items().isEmpty()
          || token.is("(")
          || StringUtils.containsAny(token.text(), '\\', '"', '[')) {
        throw SqlState.refusal(
            "several statements in one text",
            "one of them can change what the next one means",
            "Send them one at a time");
      }
    }
  }

  private void requireContainedWrites(Outline outline, TableResolver tables) throws SQLException {
    for (FromItem item : outline.items()) {
      SourceTable table = item.table();
      boolean target =
          item.block().writes()
              && (item.block().items().get(0) == item || dialect.has(Trait.MULTI_TABLE_WRITES));
      if (target && table != null) {
        tables.requireContainedWrite(table);
      }
    }
  }

  private void requirePlainRead(List<Command> commands, Outline outline, Name table)
      throws SQLException {
    if (commands.stream().anyMatch(command -> command != Command.QUERY)) {
      throw SqlState.refusal(
          "a statement other than a query that reaches " + table,
          "that table is protected",
          "Read it with a SELECT of its own, and write through a direct connection");
    } else if (outline.locks()) {
      throw SqlState.refusal(
          "to lock rows in a query that reaches " + table,
          "that table is protected, and can only be read",
          "Leave out FOR UPDATE or FOR SHARE");
    }
    Origins origins = new Origins(dialect);
    for (DottedName name : outline.names()) {
      if (dialect.isSystemColumn(name.last().value())) {
        FromItem item = origins.named(outline.owner(name.span().from()), name);
        if (item != null && item.isProtected() && origins.in(item, name) == null) {
          throw SqlState.refusal(
              "the system column " + name,
              "it tells of the raw rows of " + table,
              "Use the table's key");
        }
      }
    }
  }

  private void requireStandardQuery(List<Command> commands, Outline outline) throws SQLException {
    Tokens tokens = outline.tokens();
    boolean standard = commands.equals(Collections.singletonList(Command.QUERY));
    for (int at = 0; at < tokens.size(); at++) {
      // SQLite reads "x IN name" as a query on that table.
      standard &=
          !NOT_IN_A_QUERY.has(tokens.get(at)) && (!tokens.get(at).is("IN") || tokens.opens(at + 1));
    }
    if (!standard || !outline.items().stream().allMatch(FromItem::understood)) {
      throw SqlState.refusal(
          "the statement",
          "the driver has no dialect for this database",
          "Send one standard SELECT");
    }
  }

  /** Replaces views and TABLE commands until only plain references to protected tables are left. */
  private CheckedStatement expand(
      List<Command> commands, Outline first, TableResolver tables, boolean reaches)
      throws SQLException {
    Outline outline = first;
    boolean quotesLiterals = false;
    boolean listed = false;
    while (true) {
      Edits edits = new Edits(outline, catalog.dialect(), catalog.raw());
      separateCtes(outline, edits);
      for (int at : reaches ? outline.tableCommands() : Collections.<Integer>emptyList()) {
        edits.replace(new Span(at, at + 1), "SELECT * FROM");
      }
      if (edits.isEmpty()) {
        expandViews(outline, tables, edits);
      }
      if (!listed && (edits.isEmpty() || !reaches)) {
        // This comes last and only once, since each subquery reads the table that it replaces.
        listed = true;
        quotesLiterals |= listings.substitute(outline, edits, reaches);
      }
      if (!reaches) {
        edits.qualifyTables();
      }
      if (edits.isEmpty()) {
        for (FromItem item : outline.items()) {
          if (item.isProtected()) {
            tables.complete(item);
          }
        }
        return new CheckedStatement(
            commands,
            outline,
            outline.tokens().slice(outline.tokens().all()),
            reaches,
            quotesLiterals,
            tables);
      }
      Tokens tokens = new Tokens(reaches ? edits.applyBeforeRewrite() : edits.apply());
      quotesLiterals |= edits.quotesLiterals();
      if (!reaches) {
        return new CheckedStatement(
            commands, outline, tokens.slice(tokens.all()), false, quotesLiterals, tables);
      }
      outline = Outline.of(tokens, dialect);
      tables.resolve(outline);
    }
  }

  private void expandViews(Outline outline, TableResolver tables, Edits edits) throws SQLException {
    Map<Name, List<Token>> queries = new HashMap<>();
    long size = outline.tokens().size();
    for (FromItem item : outline.items()) {
      SourceTable table = item.table();
      if (table == null
          || catalog.withoutCounters(table) != null
          || tables.through(table) == null) {
        continue;
      }
      if (!item.understood() || (!table.isProtected() && !item.extras().isEmpty())) {
        throw SqlState.refusal(
            "to read " + table.name(),
            "it does not know the words after that name",
            "Check the syntax there, or write it in a plainer way");
      } else if (!table.isProtected()) {
        if (!queries.containsKey(table.name())) {
          queries.put(table.name(), tables.expand(table));
        }
        List<Token> query = Objects.requireNonNull(queries.get(table.name()));
        size += query.size();
        Lexer.requireShort(size * 4);
        edits.substitute(item, query);
      }
    }
  }

  /**
   * Renames a WITH query that has a relation's name, so that what we take for the query cannot be
   * the relation to the source.
   */
  private void separateCtes(Outline outline, Edits edits) throws SQLException {
    Map<DottedName, String> renamed = new HashMap<>();
    for (DottedName cte : outline.ctes()) {
      if (catalog.find(cte.values()) != null) {
        if (dialect.has(Trait.UNSCOPED_CTES)) {
          throw SqlState.refusal(
              "the WITH query " + cte,
              "the source may prefer the table of that name",
              "Give the query another name");
        }
        renamed.put(cte, "dx_with_" + cte.span().from() + "_" + outline.tokens().size());
        edits.replace(cte.span(), Objects.requireNonNull(renamed.get(cte)));
      }
    }
    for (FromItem item : outline.items()) {
      DottedName name = item.name();
      DottedName cte = item.cte();
      if (name == null || cte == null) {
        continue;
      }
      if (!name.values().equals(cte.values()) && catalog.find(name.values()) != null) {
        throw SqlState.refusal(
            "to read " + name,
            "it could be the table or the WITH query " + cte,
            "Give the query another name");
      } else if (renamed.containsKey(cte)) {
        edits.replace(
            name.span(), renamed.get(cte) + (item.alias() == null ? " " + name.last().text() : ""));
      }
    }
  }
}
