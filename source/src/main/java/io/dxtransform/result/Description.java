package io.dxtransform.result;

import io.dxtransform.error.SqlState;
import io.dxtransform.table.Field;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A result's metadata: the real result's, but for the columns that are ours. */
public final class Description extends DescriptionSurface {
  private final @Nullable ResultSetMetaData real;
  private final @Nullable Header[] headers;

  /** Describes the first columns of a real result. A column with a header keeps only its names. */
  public Description(@Nullable ResultSetMetaData real, @Nullable Header[] headers) {
    this.real = real;
    this.headers = headers;
  }

  /** Describes all of a real result, with headers or nulls for its first columns. */
  public static Description of(ResultSetMetaData real, List<@Nullable Header> first)
      throws SQLException {
    return new Description(real, first.toArray(new Header[real.getColumnCount()]));
  }

  /** The same without the columns after a number of them. */
  public Description firstColumns(int count) {
    return new Description(real, Arrays.copyOf(headers, count));
  }

  public static Description of(List<Field> fields) {
    return new Description(null, fields.stream().map(Header::new).toArray(Header[]::new));
  }

  @Override
  public int getColumnCount() {
    return headers.length;
  }

  static SQLException noSuchColumn(int column, int width) {
    return SqlState.BAD_ARGUMENT.error("There is no column " + column + " among " + width + ".");
  }

  private @Nullable Header header(int column) throws SQLException {
    if (column < 1 || column > headers.length) {
      throw noSuchColumn(column, headers.length);
    }
    return headers[column - 1];
  }

  @Override
  @Nullable Header own(int column) throws SQLException {
    Header header = header(column);
    return header != null && header.isTyped() ? header : null;
  }

  @Override
  public int isNullable(int column) throws SQLException {
    Header header = header(column);
    return header == null ? real().isNullable(column) : header.isNullable();
  }

  @Override
  @Nullable Header named(int column) throws SQLException {
    Header header = own(column);
    return real == null ? header : null;
  }

  @Override
  ResultSetMetaData real() {
    return Objects.requireNonNull(real);
  }
}
