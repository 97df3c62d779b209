package io.dxtransform.result;

import io.dxtransform.error.SqlState;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the calls at which a real driver takes a value for the address of other data, and reads
 * or writes that with SQL of its own. The guard never sees such SQL.
 */
public final class Locators {
  private Locators() {}

  private static boolean isPgjdbc(Object real) {
    return real.getClass().getName().startsWith("org.postgresql.");
  }

  private static SQLException largeObject() {
    return SqlState.refusal(
        "a Blob or Clob",
        "the real driver would reach for data that the statement does not name",
        "Read and bind the value as bytes or as a string");
  }

  /** pgjdbc takes a cell of any type for the number of a large object. */
  static ResultSet forClass(ResultSet real, int column, Class<?> wanted) throws SQLException {
    if ((wanted == Blob.class || Clob.class.isAssignableFrom(wanted))
        && isPgjdbc(real)
        && real.getString(column) != null) {
      throw largeObject();
    }
    return real;
  }

  /** Under emulateLocators, Connector/J takes a cell for an expression, and selects that. */
  static Blob requireContent(Blob real) throws SQLException {
    if (real.getClass().getName().endsWith(".BlobFromLocator")) {
      throw largeObject();
    }
    return real;
  }

  /** pgjdbc stores a bound LOB as a new large object, which is a write. */
  public static <T> @Nullable T bindable(Statement real, @Nullable T value) throws SQLException {
    if ((value instanceof Blob || value instanceof Clob) && isPgjdbc(real)) {
      throw largeObject();
    }
    return value;
  }

  /** The same for a value that is to be converted to a JDBC type. */
  public static @Nullable Object bindable(Statement real, @Nullable Object value, int type)
      throws SQLException {
    if (value != null && (type == Types.BLOB || type == Types.CLOB) && isPgjdbc(real)) {
      throw largeObject();
    }
    return bindable(real, value);
  }

  /** The same for a stream that is bound as a Blob. */
  public static void requireBlobsInline(Statement real, byte @Nullable [] content)
      throws SQLException {
    if (content != null && isPgjdbc(real)) {
      throw largeObject();
    }
  }

  /** Whether getObject would make pgjdbc run FETCH ALL on the cursor that a cell names. */
  static boolean isCursor(ResultSet real, int column) throws SQLException {
    return isPgjdbc(real) && real.getMetaData().getColumnType(column) == Types.REF_CURSOR;
  }

  static SQLException cursor() {
    return JdbcValueGuard.refusal("to read a cursor");
  }

  /** Connector/J pastes a savepoint's name between backticks, as it is. */
  public static String savepointName(String name) throws SQLException {
    if (name != null && name.indexOf('`') >= 0) {
      throw SqlState.refusal("the savepoint", "its name holds a backtick", "Choose another name");
    }
    return name;
  }
}
