package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simple condition, such as {@code id = 2 OR name LIKE ?}. It only compares, so it can neither
 * fail on a row nor quote one.
 */
public final class Condition {
  final List<DottedName> columns = new ArrayList<>();
  boolean testsNull;
  private final Tokens tokens;
  private final Span span;

  Condition(Tokens tokens, Span span) {
    this.tokens = tokens;
    this.span = span;
  }

  public Span span() {
    return span;
  }

  public List<DottedName> columns() {
    return columns;
  }

  /** Whether it is one column, an equals sign and another column. */
  public boolean equatesColumns() {
    return columns.size() == 2
        && columns.get(0).span().size() + 1 + columns.get(1).span().size() == span.size()
        && tokens.get(columns.get(0).span().to()).is("=");
  }

  /** Whether it can hold for the NULLs of an outer join and fail for a real row. */
  public boolean testsNull() {
    return testsNull;
  }

  /**
   * The condition on a table's own columns, or null unless each of its columns is an unchanged one
   * of that table.
   *
   * @param via the item of the condition's block through which the table's rows come
   */
  public @Nullable Sql on(FromItem via, Origins origins, Dialect dialect) {
    Sql sql = new Sql();
    int at = span.from();
    for (DottedName column : columns) {
      Origin origin = origins.in(via, column);
      if (origin == null || origin.isChanged()) {
        return null;
      }
      sql.add(tokens.slice(at, column.span().from())).add(" " + dialect.quote(origin.fieldName()));
      at = column.span().to();
    }
    return sql.add(tokens.slice(at, span.to()));
  }
}
