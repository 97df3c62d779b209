package io.dxtransform.listing;

import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.DottedName;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's SHOW CREATE TABLE of a protected table, as a query that gives the copy's definition.
 *
 * <pre>
 * SHOW CREATE TABLE orders
 * SELECT 'orders' AS `Table`, 'CREATE TABLE `orders` (...)' AS `Create Table` LIMIT 1
 * </pre>
 */
final class ShowCreateTable {
  private ShowCreateTable() {}

  /** Null for any other text, and where the source's own answer is the copy's. */
  static @Nullable List<Token> asQuery(List<Token> statement, ProtectedCatalog catalog)
      throws SQLException, NoSqlForm {
    Dialect dialect = catalog.dialect();
    SourceTable table = dialect.has(Trait.DESCRIBE_TABLE) ? tableOf(statement, catalog) : null;
    if (table == null
        || !table.isProtected()
        || table.relation().nature() == Relation.Nature.VIEW
        || table.relation().nature() == Relation.Nature.OPAQUE_VIEW) {
      return null;
    }
    Set<String> changed = new HashSet<>();
    for (int field = 0; field < table.fields().size(); field++) {
      if (table.changes(field)) {
        changed.add(table.fields().get(field).name());
      }
    }
    Set<String> computed = new HashSet<>();
    table.computable().keySet().forEach(field -> computed.add(table.fields().get(field).name()));
    List<ColumnChange> columns = new CopyColumns(catalog, catalog::find).of(table);
    ColumnListing listing = Objects.requireNonNull(dialect.columnListing(ShowColumns.COLUMNS));
    UnaryOperator<String> toCopy = listing.definitionOfCopy(columns, changed, computed);
    // The copy's is watched, since the source's changes with each insert, in its AUTO_INCREMENT.
    String definition =
        catalog.cache().watch(() -> toCopy.apply(catalog.raw().tableDefinition(table.name())));
    return Lexer.read(
        ("SELECT " + listing.literal(table.name().name()) + " AS `Table`, ")
            + (listing.literal(definition) + " AS `Create Table` LIMIT 1"),
        dialect);
  }

  private static @Nullable SourceTable tableOf(List<Token> statement, ProtectedCatalog catalog)
      throws SQLException {
    if (statement.size() < 4
        || !statement.get(0).is("SHOW")
        || !statement.get(1).is("CREATE")
        || !statement.get(2).is("TABLE")) {
      return null;
    }
    Tokens tokens = new Tokens(statement);
    DottedName name = DottedName.at(tokens, 3);
    boolean alone =
        name != null
            && tokens.slice(name.span().to(), tokens.size()).stream().allMatch(t -> t.is(";"));
    return name == null || !alone ? null : catalog.find(name.values());
  }
}
