package io.dxtransform.listing;

import io.dxtransform.catalog.Name;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.DottedName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's SHOW COLUMNS and DESCRIBE, which can be written as a query on information_schema.
 *
 * <pre>
 * SHOW COLUMNS FROM orders LIKE 'a%'
 * SELECT `Field`, ... FROM (SELECT COLUMN_NAME AS `Field`, ... FROM information_schema.COLUMNS
 *   WHERE TABLE_SCHEMA = 'shop' AND TABLE_NAME = 'orders') dx_shown WHERE (`Field` LIKE 'a%') ...
 * </pre>
 */
final class ShowColumns {
  static final Name COLUMNS = new Name("information_schema", "COLUMNS");
  private static final Words DESCRIBE = new Words("DESCRIBE DESC EXPLAIN");
  private static final Words COLUMNS_OR_FIELDS = new Words("COLUMNS FIELDS");
  private static final Words FROM = new Words("FROM IN");

  private final Dialect dialect;
  private final Name table;
  private final boolean full;

  /** Its LIKE or WHERE clause, or nothing. */
  private final List<Token> filter;

  private ShowColumns(Dialect dialect, Name table, boolean full, List<Token> filter) {
    this.dialect = dialect;
    this.table = table;
    this.full = full;
    this.filter = filter;
  }

  /** Null for any other text. */
  static @Nullable ShowColumns of(List<Token> statement, Dialect dialect) throws SQLException {
    if (!dialect.has(Trait.DESCRIBE_TABLE)
        || statement.isEmpty()
        || !(statement.get(0).is("SHOW") || DESCRIBE.has(statement.get(0)))) {
      return null;
    }
    Tokens tokens = new Tokens(statement);
    boolean show = tokens.get(0).is("SHOW");
    int at = show && tokens.get(1).is("EXTENDED") ? 2 : 1;
    boolean full = show && tokens.get(at).is("FULL");
    if (show) {
      at += full ? 3 : 2;
      if (!COLUMNS_OR_FIELDS.has(tokens.get(at - 2)) || !FROM.has(tokens.get(at - 1))) {
        return null;
      }
    }
    DottedName name = DottedName.at(tokens, at);
    if (name == null || name.parts().size() > 2 || tokens.split(tokens.all(), ";").size() > 1) {
      return null;
    }
    Token schema = name.qualifier();
    at = name.span().to();
    if (show && FROM.has(tokens.get(at)) && tokens.get(at + 1).isName()) {
      schema = tokens.get(at + 1);
      at += 2;
    }
    int end = tokens.split(tokens.all(), ";").get(0).to();
    if (at < end && !(show && (tokens.get(at).is("LIKE") || tokens.get(at).is("WHERE")))) {
      return null;
    }
    String database = schema == null ? dialect.settings().currentSchema() : schema.value();
    return new ShowColumns(
        dialect, new Name(database, name.last().value()), full, tokens.slice(at, end));
  }

  /** The table as the statement spells it. */
  Name table() {
    return table;
  }

  /** The guard checks the query like any other, the user's condition included. */
  List<Token> asQuery(Name found) throws SQLException, NoSqlForm {
    ColumnListing listing = Objects.requireNonNull(dialect.columnListing(COLUMNS));
    StringJoiner labels = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    listing
        .shownColumns(full)
        .forEach(
            (label, value) -> {
              labels.add(dialect.quote(label));
              values.add(value + " AS " + dialect.quote(label));
            });
    String sql =
        ("SELECT " + labels + " FROM (SELECT " + values + ", ORDINAL_POSITION AS dx_order")
            + (" FROM " + COLUMNS + " WHERE TABLE_SCHEMA = " + listing.literal(found.schema()))
            + (" AND TABLE_NAME = " + listing.literal(found.name()) + ") dx_shown");
    List<Token> query = new ArrayList<>(Lexer.read(sql, dialect));
    if (!filter.isEmpty()) {
      boolean like = filter.get(0).is("LIKE");
      query.addAll(Lexer.read(like ? " WHERE (`Field` LIKE" : " WHERE (", dialect));
      query.addAll(filter.subList(1, filter.size()));
      query.addAll(Lexer.read(")", dialect));
    }
    query.addAll(Lexer.read(" ORDER BY dx_order", dialect));
    return query;
  }
}
