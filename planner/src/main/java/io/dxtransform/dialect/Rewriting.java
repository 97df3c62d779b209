package io.dxtransform.dialect;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** How a subquery takes a protected table's place in one database's SQL. */
public abstract class Rewriting {
  private final SqlWords words;

  protected Rewriting(SqlWords words) {
    this.words = words;
  }

  public final SqlWords words() {
    return words;
  }

  /** Gives a step's SQL form the type and collation that its column has in a transformed copy. */
  public abstract String typed(String expression, SubqueryColumn column) throws NoSqlForm;

  /** An expression's value as a column of the given type would hold it, as far as CAST can. */
  public String assigned(String expression, SubqueryColumn column) {
    try {
      return typed(expression, column);
    } catch (NoSqlForm e) {
      return expression;
    }
  }

  /**
   * A clause such as {@code OFFSET 0}, which keeps the source from merging a subquery into the
   * outer query. No outer condition then runs before the subquery's own.
   */
  public abstract String fence();

  /** Whether {@code CASE WHEN ... THEN column END} keeps the type of such a column. */
  public abstract boolean survivesCase(FieldType type);

  /** The value where a condition holds, and NULL elsewhere. */
  public String when(String condition, String value, SubqueryColumn column) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }

  /** Whether a column keeps this type under GROUP BY when its subquery has no fence. */
  public boolean groupsUnfenced(FieldType type) {
    return true;
  }

  /**
   * Whether the source takes each column of an unfenced subquery for indexed, and so fails on a
   * value of {@code IN (SELECT ...)} that the column's type cannot hold.
   */
  public boolean seeksInAnyColumn() {
    return false;
  }

  /** The label that a select item gets from its text, once the real driver has read that. */
  public String label(String typed, boolean prepared) throws SQLException {
    return typed;
  }

  /** Whether values of this type can be grouped. */
  public boolean groups(FieldType type) {
    return true;
  }

  /** Whether a stage gives values of this type back exactly. */
  public boolean stages(FieldType type) {
    return true;
  }

  /** The expression that fetches a column so that staging it loses nothing. */
  public abstract String fetch(String column, FieldType type) throws SQLException;

  /** About how many bytes a column's value takes on its way to us; null if always only a few. */
  public abstract @Nullable String size(String column, FieldType type);

  /** Ends a query whose rows we read ourselves, so that no limit of the session cuts it short. */
  public String allRows() {
    return "";
  }

  /** The same for any source. */
  public static String allRows(Dialect dialect) {
    Rewriting rewriting = dialect.rewriting();
    return rewriting == null ? "" : rewriting.allRows();
  }

  /** Whether the source may give NULL and a warning for text that is computed from such values. */
  public boolean mayOverflow(FieldType type) throws SQLException {
    return false;
  }
}
