package io.dxtransform.result;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real result that holds no raw value of a protected table. */
public final class RealRows implements Rows {
  /** Told once that the rows were read to their end, or else that they were closed. */
  public interface EndListener {
    void ended(boolean exhausted) throws SQLException;
  }

  private final ResultSet real;
  private final List<@Nullable Header> headers;
  private @Nullable EndListener listener;

  public RealRows(ResultSet real) {
    this(real, Collections.emptyList());
  }

  public RealRows(ResultSet real, List<@Nullable Header> headers) {
    this.real = real;
    this.headers = headers;
  }

  public void atEnd(EndListener ending) {
    listener = ending;
  }

  private void end(boolean exhausted) throws SQLException {
    EndListener waiting = listener;
    listener = null;
    if (waiting != null) {
      waiting.ended(exhausted);
    }
  }

  @Override
  public boolean next() throws SQLException {
    if (real.next()) {
      return true;
    }
    end(true);
    return false;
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
    try {
      real.close();
    } finally {
      end(false);
    }
  }
}
