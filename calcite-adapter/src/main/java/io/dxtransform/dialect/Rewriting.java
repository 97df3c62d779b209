package io.dxtransform.dialect;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a subquery takes a protected table's place in one database's SQL. */
public interface Rewriting {
  SqlWords words();

  /** Gives a step's SQL form the type and collation that its column has in a transformed copy. */
  String typed(String expression, Stage.Slot slot) throws NoSqlForm;

  /** An expression's value as a column of the slot's type would hold it, as far as CAST can. */
  default String assigned(String expression, Stage.Slot slot) {
    try {
      return typed(expression, slot);
    } catch (NoSqlForm e) {
      return expression;
    }
  }

  /** Ends a subquery so that no outer condition runs before its own. */
  String fence();

  /** Whether CASE WHEN hands on a column of this type unchanged. */
  boolean survivesCase(FieldType type);

  /** The value where a condition holds, and NULL elsewhere. */
  default String when(String condition, String value, Stage.Slot slot) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }

  /** Whether a column keeps this type under GROUP BY when its subquery has no fence. */
  default boolean groupsUnfenced(FieldType type) {
    return true;
  }

  /**
   * Whether the source takes each column of an unfenced subquery for indexed, and so fails on a
   * value of {@code IN (SELECT ...)} that the column's type cannot hold.
   */
  default boolean seeksInAnyColumn() {
    return false;
  }

  /** The label that a select item gets from its text, once the real driver has read that. */
  default String label(String typed, boolean prepared) throws SQLException {
    return typed;
  }

  /** Whether values of this type can be grouped. */
  default boolean groups(FieldType type) {
    return true;
  }

  /** Whether a stage gives values of this type back exactly. */
  default boolean stages(FieldType type) {
    return true;
  }

  /** The expression that fetches a column so that {@link Stage#copy} loses nothing. */
  String fetch(String column, FieldType type) throws SQLException;

  /** About how many bytes a column's value takes on its way to us; null if always only a few. */
  @Nullable String size(String column, FieldType type);

  /** Ends a query whose rows we read ourselves, so that no limit of the session cuts it short. */
  default String allRows() {
    return "";
  }

  /** The same for any source. */
  static String allRows(Dialect dialect) {
    Rewriting rewriting = dialect.rewriting();
    return rewriting == null ? "" : rewriting.allRows();
  }

  /** The most rows that the session now gives for a query without a limit of its own. */
  default long sessionRowLimit() throws SQLException {
    return Long.MAX_VALUE;
  }

  /** The most bytes that a statement may have, with its parameters. */
  default long longestStatement() throws SQLException {
    return Long.MAX_VALUE;
  }

  /** Whether the source may give NULL and a warning for text that is computed from such values. */
  default boolean mayOverflow(FieldType type) throws SQLException {
    return false;
  }

  /** Fails if one of a statement's warnings says that it did so. */
  default void requireNoOverflow(@Nullable SQLWarning warnings) throws SQLException {}

  Stage stage(List<Stage.Slot> slots);
}
