package io.dxtransform.dialect;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A system table with a row for each column, and how a row reads in a transformed copy. This class
 * itself suits a table of information_schema that only needs hidden columns left out.
 */
public class ColumnListing {
  /** What expressions call the source's row. An added column starts from a sibling's. */
  public static final String ROW = "dx_row";

  protected static final String NULL = "NULL";

  private final Dialect dialect;

  public ColumnListing(Dialect dialect) {
    this.dialect = dialect;
  }

  /** The joins that {@link #names} need. */
  public String joins() {
    return "";
  }

  /** The expressions for a row's schema, table and column. */
  public List<String> names() {
    return Arrays.asList(ROW + ".table_schema", ROW + ".table_name", ROW + ".column_name");
  }

  /** The column that is numbered anew without the hidden columns, or null. */
  public @Nullable String positionColumn() {
    return null;
  }

  /** The values that differ in a changed column's row, or null if the copy has no such row. */
  public @Nullable Values row(ColumnChange column) throws NoSqlForm {
    return column.isHidden() || column.isAdded() ? null : new Values();
  }

  /** The labels and expressions of SHOW COLUMNS, where that reads this table. */
  public Map<String, String> shownColumns(boolean full) {
    return Collections.emptyMap();
  }

  /**
   * What turns the text of SHOW CREATE TABLE into the copy's, where SHOW COLUMNS reads this table.
   *
   * @param changed the names of the columns that steps change
   * @param computed those of them that are generated from the transformed row
   */
  public UnaryOperator<String> definitionOfCopy(
      List<ColumnChange> columns, Set<String> changed, Set<String> computed) throws NoSqlForm {
    throw new UnsupportedOperationException();
  }

  /** Whether a result labels a column as the query spells it, which a subquery would undo. */
  public boolean labelsAsTyped() {
    return false;
  }

  /** A literal that takes the type of the column whose value it replaces. */
  public String literal(String text) throws NoSqlForm {
    return Objects.requireNonNull(dialect.rewriting()).words().text(text);
  }

  /** Gives a CASE over a system table's column and literals the type of that column. */
  public String typed(String expression, FieldType type) {
    return expression;
  }

  /** A call of a built-in function on text. */
  public String call(String function, String... arguments) {
    return function + "(" + String.join(", ", arguments) + ")";
  }

  public String equal(String left, String right) {
    return left + " = " + right;
  }

  /** Whether text is exactly one of these, which may be thousands. */
  public String isAmong(String text, Collection<String> values) throws NoSqlForm {
    StringJoiner list = new StringJoiner(", ", text + " IN (", ")");
    for (String value : values) {
      list.add(literal(value));
    }
    return list.toString();
  }

  /** Expressions for some columns of a system table, whose columns vary between releases. */
  public static final class Values {
    private final Map<String, String> expressions = new LinkedHashMap<>();

    /** Sets the columns whose lower-case names match a regular expression. The last call wins. */
    public Values set(String columns, Object expression) {
      expressions.remove(columns);
      expressions.put(columns, expression.toString());
      return this;
    }

    /** The expression for a column, or null if it keeps the source's value. */
    public @Nullable String get(String column) {
      String found = null;
      for (Map.Entry<String, String> entry : expressions.entrySet()) {
        found = column.toLowerCase(Locale.ROOT).matches(entry.getKey()) ? entry.getValue() : found;
      }
      return found;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Values && expressions.equals(((Values) other).expressions);
    }

    @Override
    public int hashCode() {
      return expressions.hashCode();
    }
  }
}
