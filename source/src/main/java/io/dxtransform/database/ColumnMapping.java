package io.dxtransform.database;

import com.alibaba.datax.common.element.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.UnaryOperator;

/**
 * How the values of one column type are read from a database and printed for it. A {@link
 * ValueCodec} chooses the functions once, so that no row loop has to look at the type.
 */
public final class ColumnMapping {
  /** Reads a cell as a step sees it. An unchecked exception means that no Column can hold it. */
  public interface CellReader {
    Column read(ResultSet row, int position) throws SQLException;
  }

  /** Prints a value that is not NULL. */
  public interface CellPrinter {
    String print(Column value);
  }

  public final CellReader reader;

  /** Reads a cell that was fetched in the form that {@code Dialect.stepInput} gives. */
  public final CellReader stepInputReader;

  /** Gives text that the database reads as a value of the type. */
  public final CellPrinter printer;

  /** Changes written text as storing it would: jsonb, for one, sorts an object's keys. */
  public final UnaryOperator<String> normalizer;

  ColumnMapping(
      CellReader reader,
      CellReader stepInputReader,
      CellPrinter printer,
      UnaryOperator<String> normalizer) {
    this.reader = reader;
    this.stepInputReader = stepInputReader;
    this.printer = printer;
    this.normalizer = normalizer;
  }
}
