package io.dxtransform.dialect;

import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.sql.SqlWords;
import io.dxtransform.table.FieldType;
import java.util.List;

/** How a subquery takes a protected table's place in one database's SQL. */
public interface Rewriting {
  SqlWords words();

  /** Gives a step's SQL form the type and collation that its column has in a transformed copy. */
  String typed(String expression, Stage.Slot slot) throws NoSqlForm;

  /** Ends a subquery so that no outer condition runs before its own. */
  String fence();

  /** Whether CASE WHEN hands on a column of this type unchanged. */
  boolean survivesCase(FieldType type);

  /** The value where a condition holds, and NULL elsewhere. */
  default String when(String condition, String value, Stage.Slot slot) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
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
  String fetch(String column, FieldType type);

  Stage stage(List<Stage.Slot> slots);
}
