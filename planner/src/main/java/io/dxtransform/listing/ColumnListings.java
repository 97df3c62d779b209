package io.dxtransform.listing;

import io.dxtransform.catalog.Name;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link ListingSubquery} in the place of each system table that would list columns which
 * the copy does not have, and zeros in the place of counters of its rows. One session's.
 */
public final class ColumnListings {
  /** With one of these, the text between two ANDs need not hold for every row. */
  private static final Words NO_PLAIN_CONJUNCTION = new Words("OR XOR || BETWEEN CASE :=");

  private final ProtectedCatalog catalog;
  private final Dialect dialect;
  private final ChangedTables changedTables;

  public ColumnListings(ProtectedCatalog catalog) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.changedTables = new ChangedTables(catalog);
  }

  /** A query in the place of a SHOW or DESCRIBE of a table that the source would answer wrongly. */
  public List<Token> showAsQuery(List<Token> statement) throws SQLException {
    ShowColumns show = ShowColumns.of(statement, dialect);
    try {
      if (show != null) {
        for (Name table : changedTables.named(show.table()).keySet()) {
          return show.asQuery(table);
        }
      }
      List<Token> definition = ShowCreateTable.asQuery(statement, catalog);
      return definition == null ? statement : definition;
    } catch (NoSqlForm e) {
      throw refusal(e);
    }
  }

  /**
   * Replaces the system tables of a statement, and returns whether what it did, or left undone,
   * rests on one of the statement's literals.
   *
   * @param scanned whether the result will be scanned again, and so must be made of tokens
   */
  public boolean substitute(Outline outline, Edits edits, boolean scanned) throws SQLException {
    boolean readsLiterals = false;
    Map<Name, List<ColumnChange>> all = null;
    for (FromItem item : outline.items()) {
      SourceTable system = item.table();
      String uncounted = system == null ? null : catalog.withoutCounters(system);
      if (uncounted != null) {
        replace(outline, item, uncounted, edits, scanned);
      }
      ColumnListing listing =
          system == null || !system.relation().isSystem()
              ? null
              : dialect.columnListing(system.name());
      if (system == null || listing == null || isWritten(item)) {
        continue;
      }
      Name only = onlyTable(outline.tokens(), item);
      readsLiterals |= only != null;
      all = all == null && only == null ? changedTables.all() : all;
      Map<Name, List<ColumnChange>> changed =
          only == null ? Objects.requireNonNull(all) : changedTables.named(only);
      try {
        ListingSubquery subquery = new ListingSubquery(dialect, listing);
        for (Map.Entry<Name, List<ColumnChange>> table : changed.entrySet()) {
          subquery.add(table.getKey(), table.getValue());
        }
        if (!subquery.isEmpty()) {
          replace(
              outline, item, subquery.sql(system, systemColumns(outline, item)), edits, scanned);
          if (listing.labelsAsTyped()) {
            keepLabels(item, edits);
          }
        }
      } catch (NoSqlForm e) {
        throw refusal(e);
      }
    }
    return readsLiterals;
  }

  private static boolean isWritten(FromItem item) {
    return item.block().writes() && item.block().items().get(0) == item;
  }

  private void replace(Outline outline, FromItem item, String sql, Edits edits, boolean scanned)
      throws SQLException {
    if (!item.understood() || !item.extras().isEmpty()) {
      throw SqlState.refusal(
          "to read " + item.name(),
          "it cannot describe the transformed tables with the words after that name",
          "Leave them out");
    }
    int before = item.span().from() - 1;
    if (outline.tableCommands().contains(before)) {
      edits.replace(new Span(before, before + 1), "SELECT * FROM");
    }
    edits.substitute(
        item, scanned ? Lexer.read(sql, dialect) : Collections.singletonList(Token.ours(sql)));
  }

  /** Turns {@code SELECT column_name} into {@code SELECT column_name AS `column_name`}. */
  private void keepLabels(FromItem item, Edits edits) throws SQLException {
    Origins origins = new Origins(dialect);
    for (SelectItem output : item.block().outputs()) {
      DottedName name = output.name();
      if (name != null && output.alias() == null && origins.in(item, name) != null) {
        edits.insert(output.span().to(), " AS " + dialect.quote(name.last().value()));
      }
    }
  }

  private static SQLException refusal(NoSqlForm why) {
    return SqlState.refusal(
        "to list columns", "a name cannot be written in SQL, as " + why.getMessage(), "Rename it");
  }

  /** The columns such as xmin that the statement reads from an item. */
  private Set<String> systemColumns(Outline outline, FromItem item) {
    Set<String> columns = new TreeSet<>();
    Origins origins = new Origins(dialect);
    for (DottedName name : outline.names()) {
      if (dialect.isSystemColumn(name.last().value())
          && origins.named(outline.owner(name.span().from()), name) == item) {
        columns.add(name.last().value());
      }
    }
    return columns;
  }

  /**
   * The table that {@code WHERE table_schema = 'shop' AND table_name = 'orders'} asks about, or
   * null. Tools ask so for each table in turn, and the others then need no look.
   */
  private @Nullable Name onlyTable(Tokens tokens, FromItem item) {
    Span where = item.block().span(Block.Clause.WHERE);
    for (int at = where.from(); at < where.to(); at = tokens.after(at)) {
      if (NO_PLAIN_CONJUNCTION.has(tokens.get(at))) {
        return null;
      }
    }
    String schema = required(tokens, item, "table_schema");
    String table = required(tokens, item, "table_name");
    return schema == null || table == null ? null : new Name(schema, table);
  }

  /** The plain text that the WHERE clause requires a column of the item to equal, or null. */
  private @Nullable String required(Tokens tokens, FromItem item, String column) {
    for (Span condition : tokens.split(item.block().span(Block.Clause.WHERE), "AND")) {
      DottedName name = DottedName.column(tokens, condition.from());
      Token literal = tokens.get(condition.to() - 1);
      if (name != null
          && name.last().value().equalsIgnoreCase(column)
          && (name.qualifier() != null || item.block().items().size() == 1)
          && new Origins(dialect).in(item, name) != null
          && name.span().to() == condition.to() - 2
          && tokens.get(condition.to() - 2).is("=")
          && literal.text().matches("'[\\w$-]{1,63}'")) {
        return StringUtils.strip(literal.text(), "'");
      }
    }
    return null;
  }
}
