package io.dxtransform.result;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real result that holds no raw value of a protected table. */
public final class RealRows implements Rows {
  private final ResultSet real;
  private final List<@Nullable Header> headers;

  public RealRows(ResultSet real) {
    this(real, Collections.emptyList());
  }

  public RealRows(ResultSet real, List<@Nullable Header> headers) {
    this.real = real;
    this.headers = headers;
  }

  @Override
  public boolean next() throws SQLException {
    return real.next();
  }

  @Override
  public Description description() throws SQLException {
    return Description.of(real.getMetaData(), headers);
  }

  @Override
  public boolean mayOwn(int column) {
    return false;
  }

  @Override
  public @Nullable Value own(int column) {
    return null;
  }

  @Override
  public ResultSet real() {
    return real;
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    if (row == 0) {
      real.beforeFirst();
      return false;
    }
    return real.absolute(row);
  }

  @Override
  public int size() throws SQLException {
    return real.last() ? real.getRow() : 0;
  }

  @Override
  public boolean isLast() throws SQLException {
    return real.isLast();
  }

  @Override
  public int find(String name) throws SQLException {
    return real.findColumn(name);
  }

  @Override
  public void close() throws SQLException {
    real.close();
  }
}
