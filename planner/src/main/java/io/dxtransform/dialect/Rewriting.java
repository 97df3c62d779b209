package io.dxtransform.dialect;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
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

  /**
   * An expression that is equal for two of a column's values exactly if steps see the same value:
   * the column itself where it compares so, and null if we know none.
   */
  public @Nullable String exactKey(String column, SubqueryColumn stored) {
    return stored.type().kind() == Kind.LONG || stored.type().isUuid() ? column : null;
  }

  /**
   * Whether GROUP BY, MIN or MAX on such a column could show the order of a sorted join. They give
   * the first of several equal values, such as 1.0 and 1.00.
   */
  public boolean showsRowOrder(SubqueryColumn column) {
    return false;
  }

  /** The built-in MIN of an expression. */
  public String least(String expression) {
    return "MIN(" + expression + ")";
  }

  /** Whether GROUP BY without ORDER BY promises rows in the order of its keys. */
  public boolean sortsGroups() {
    return false;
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

  /** How the source compares the text of such a staged column. */
  public abstract TextOrder textOrder(SubqueryColumn column) throws SQLException;

  /** Whether a column of this integer or decimal type compares with a number as it prints. */
  public boolean isPlainNumber(FieldType type) {
    return true;
  }

  /** Whether NULL sorts before all values unless the query says otherwise; null if that varies. */
  public abstract @Nullable Boolean nullIsLeast();

  /** A condition that holds if COUNT would count an expression's value. */
  public String isCounted(String expression) {
    // IS NOT NULL is false for a row with a NULL in it.
    return "(" + expression + ") IS DISTINCT FROM NULL";
  }

  /** The sum of an expression with the type of a COUNT, and 0 over no rows. */
  public String totalAsCount(String expression) {
    return "CAST(COALESCE(SUM(" + expression + "), 0) AS BIGINT)";
  }
}
