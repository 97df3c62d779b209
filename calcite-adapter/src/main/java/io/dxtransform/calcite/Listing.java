package io.dxtransform.calcite;

import com.google.common.reflect.Reflection;
import io.dxtransform.error.SqlState;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import javax.sql.rowset.RowSetMetaDataImpl;
import org.jspecify.annotations.Nullable;

/** The rows of an answer from the metadata, and a forward-only result over them. */
final class Listing implements InvocationHandler {
  private final List<String> names;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private int current = -1;
  private boolean wasNull;
  private boolean closed;

  /** Spaces separate the columns' names, and a # marks those of numbers. */
  Listing(String names) {
    this.names = Arrays.asList(names.split(" "));
  }

  /** Columns past the given values are NULL. */
  Listing add(@Nullable Object... values) {
    rows.add(Arrays.copyOf(values, names.size()));
    return this;
  }

  Listing sortedBy(int column) {
    rows.sort(Comparator.comparing(row -> String.valueOf(row[column])));
    return this;
  }

  ResultSet open() {
    return Reflection.newProxy(ResultSet.class, this);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Exception {
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(this, given);
    }
    Object first = given == null ? null : given[0];
    switch (method.getName()) {
      case "next":
        return ++current < rows.size();
      case "close":
        closed = true;
        return null;
      case "isClosed":
        return closed;
      case "wasNull":
        return wasNull;
      case "getMetaData":
        return metaData();
      case "findColumn":
        return column(first) + 1;
      case "getRow":
        return current < rows.size() ? current + 1 : 0;
      case "getType":
        return ResultSet.TYPE_FORWARD_ONLY;
      case "getConcurrency":
        return ResultSet.CONCUR_READ_ONLY;
      case "getWarnings":
      case "clearWarnings":
      case "getStatement":
      case "setFetchSize":
        return null;
      case "getObject":
        return cell(first);
      case "getString":
      case "getNString":
        return Objects.toString(cell(first), null);
      case "getBoolean":
        return number(first) != 0;
      case "getShort":
        return (short) number(first);
      case "getInt":
        return number(first);
      case "getLong":
        return (long) number(first);
      default:
        throw SqlState.UNSUPPORTED.error(method.getName() + " is not supported on metadata.");
    }
  }

  private int number(@Nullable Object column) throws SQLException {
    Object value = cell(column);
    if (value instanceof String) {
      throw SqlState.BAD_CONVERSION.error("The column " + column + " holds text.");
    }
    return value == null ? 0 : (Integer) value;
  }

  private @Nullable Object cell(@Nullable Object column) throws SQLException {
    if (closed || current < 0 || current >= rows.size()) {
      throw SqlState.WRONG_STATE.error("The result is on no row.");
    }
    Object value = rows.get(current)[column(column)];
    wasNull = value == null;
    return value;
  }

  private int column(@Nullable Object indexOrLabel) throws SQLException {
    for (int i = 0; i < names.size(); i++) {
      if (Objects.equals(indexOrLabel, i + 1)
          || label(i).equalsIgnoreCase(String.valueOf(indexOrLabel))) {
        return i;
      }
    }
    throw SqlState.BAD_ARGUMENT.error("The result has no column " + indexOrLabel + ".");
  }

  private String label(int column) {
    return names.get(column).replace("#", "");
  }

  private ResultSetMetaData metaData() throws SQLException {
    RowSetMetaDataImpl meta = new RowSetMetaDataImpl();
    meta.setColumnCount(names.size());
    for (int i = 0; i < names.size(); i++) {
      JDBCType type = names.get(i).startsWith("#") ? JDBCType.INTEGER : JDBCType.VARCHAR;
      meta.setColumnName(i + 1, label(i));
      meta.setColumnLabel(i + 1, label(i));
      meta.setColumnType(i + 1, type.getVendorTypeNumber());
      meta.setColumnTypeName(i + 1, type.getName());
      meta.setNullable(i + 1, ResultSetMetaData.columnNullable);
    }
    return meta;
  }
}
