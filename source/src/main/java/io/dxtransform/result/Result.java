package io.dxtransform.result;

import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.Kind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ResultSet of every route. A cell can be read only while the cursor is on a kept row. */
public final class Result extends ResultSurface {

  private final Rows rows;
  private final ResultOwner owner;
  private final boolean supervised;
  private final boolean scrolls;
  private final int longestField;
  private final Description description;
  private final boolean[] mayOwn;
  private final boolean[] plain;
  private @Nullable ResultSet real;
  private @Nullable Map<String, Integer> labels;
  private @Nullable SQLException failure;

  /** How many columns can be read now: all of them on a row, and none elsewhere. */
  private int readable;

  private int row;
  private int furthestRow;
  private boolean reportedEnd;
  private boolean peeked;
  private boolean ended;
  private boolean closed;
  private boolean readOwn;
  private boolean ownWasNull;
  private boolean warned;
  private int fetchSize;

  /**
   * Opens a result on rows.
   *
   * @param supervised whether the owner wants to hear of each move
   * @param longestField what setMaxFieldSize asked for, or 0
   */
  public Result(Rows rows, ResultOwner owner, boolean supervised, boolean scrolls, int longestField)
      throws SQLException {
    this.rows = rows;
    this.owner = owner;
    this.supervised = supervised;
    this.scrolls = scrolls;
    this.longestField = longestField;
    description = rows.description();
    mayOwn = new boolean[description.getColumnCount()];
    plain = new boolean[mayOwn.length];
    for (int i = 0; i < mayOwn.length; i++) {
      mayOwn[i] = longestField > 0 || rows.mayOwn(i + 1);
    }
  }

  public static Result detached(Rows rows, boolean scrolls) throws SQLException {
    return new Result(rows, () -> null, false, scrolls, 0);
  }

  @Override
  @Nullable Value own(int column) throws SQLException {
    if (column < 1 || column > readable) {
      throw unreadable(column);
    }
    readOwn = false;
    return mayOwn[column - 1] ? ownValue(column) : null;
  }

  private @Nullable Value ownValue(int column) throws SQLException {
    Value value = longestField > 0 ? shortened(column) : rows.own(column);
    if (value != null) {
      readOwn = true;
      ownWasNull = value.isNull();
    }
    return value;
  }

  /** The real statement must not do the cutting, or steps would see cut values. */
  private @Nullable Value shortened(int column) throws SQLException {
    Kind kind = JdbcTypes.kindOf(description.getColumnType(column));
    Object whole = kind == Kind.STRING || kind == Kind.BYTES ? rows.copy(column).getObject() : null;
    if (whole instanceof String) {
      String text = (String) whole;
      int kept = Math.min(longestField, text.codePointCount(0, text.length()));
      return Value.of(text.substring(0, text.offsetByCodePoints(0, kept)));
    } else if (whole instanceof byte[] && ((byte[]) whole).length > longestField) {
      return Value.of(Arrays.copyOf((byte[]) whole, longestField));
    }
    return rows.mayOwn(column) ? rows.own(column) : null;
  }

  private SQLException unreadable(int column) throws SQLException {
    requireOpen();
    return readable == 0
        ? SqlState.WRONG_STATE.error("The result is not on a row.")
        : Description.noSuchColumn(column, readable);
  }

  @Override
  ResultSet real() {
    return Objects.requireNonNull(real);
  }

  /** The real result, if getObject on this column of it runs no SQL. */
  @Override
  ResultSet objects(int column) throws SQLException {
    if (!plain[column - 1]) {
      plain[column - 1] = !Locators.isCursor(real(), column);
      if (!plain[column - 1] && real().getString(column) != null) {
        throw Locators.cursor();
      }
    }
    return real();
  }

  private void requireOpen() throws SQLException {
    if (closed) {
      throw SqlState.WRONG_STATE.error("The result is closed.");
    }
  }

  @Override
  public boolean next() throws SQLException {
    requireOpen();
    boolean found = peeked || advance();
    peeked = false;
    if (found) {
      row++;
      arrive();
    }
    return found;
  }

  /** After a failure the rest of the rows is unknown, so the result must never seem to end. */
  private boolean advance() throws SQLException {
    readable = 0;
    if (failure != null) {
      throw failure;
    }
    try {
      ended = ended || !(supervised ? advanceSupervised() : rows.next());
      return !ended;
    } catch (SQLException e) {
      failure = e;
      throw e;
    } catch (RuntimeException e) {
      failure = SqlState.WRONG_STATE.error("The result failed at an earlier row.");
      throw e;
    } finally {
      if (ended || failure != null) {
        reportEnd();
      }
    }
  }

  private void reportEnd() {
    if (!reportedEnd) {
      reportedEnd = true;
      owner.ended(furthestRow, failure);
    }
  }

  private boolean advanceSupervised() throws SQLException {
    owner.moving();
    try {
      return rows.next();
    } finally {
      owner.moved();
    }
  }

  private void arrive() throws SQLException {
    ResultSet current = rows.real();
    if (current != real) {
      real = current;
    }
    readable = mayOwn.length;
    furthestRow = Math.max(furthestRow, row);
    if (supervised) {
      owner.delivered(rows);
    }
  }

  @Override
  public boolean absolute(int wanted) throws SQLException {
    requireScrolling();
    return moveTo(wanted >= 0 ? wanted : rows.size() + 1L + wanted);
  }

  private boolean moveTo(long wanted) throws SQLException {
    readable = 0;
    peeked = false;
    row = (int) Math.max(0, Math.min(wanted, Integer.MAX_VALUE));
    boolean found = rows.absolute(row);
    ended = !found && row > 0;
    if (found) {
      arrive();
    }
    return found;
  }

  private void requireScrolling() throws SQLException {
    requireOpen();
    if (!scrolls) {
      throw Rows.forwardOnly();
    }
  }

  @Override
  public boolean relative(int count) throws SQLException {
    requireScrolling();
    return moveTo((ended ? rows.size() + 1L : row) + count);
  }

  @Override
  public boolean previous() throws SQLException {
    return relative(-1);
  }

  @Override
  public boolean first() throws SQLException {
    return absolute(1);
  }

  @Override
  public boolean last() throws SQLException {
    return absolute(-1);
  }

  @Override
  public void beforeFirst() throws SQLException {
    absolute(0);
  }

  @Override
  public void afterLast() throws SQLException {
    requireScrolling();
    moveTo(rows.size() + 1L);
  }

  @Override
  public int getRow() throws SQLException {
    requireOpen();
    return ended ? 0 : row;
  }

  /** It is false for an empty result, and clients use it to ask just that. */
  @Override
  public boolean isBeforeFirst() throws SQLException {
    requireOpen();
    peeked = row == 0 && (peeked || advance());
    return peeked;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    requireOpen();
    boolean after = ended && row > 0;
    if (after && scrolls) {
      int size = rows.size();
      moveTo(size + 1L);
      return size > 0;
    }
    return after;
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    return getRow() > 0 && rows.isLast();
  }

  @Override
  public boolean wasNull() throws SQLException {
    requireOpen();
    return readOwn ? ownWasNull : readable > 0 && real != null && real.wasNull();
  }

  @Override
  public int findColumn(String label) throws SQLException {
    requireOpen();
    if (labels == null) {
      labels = new HashMap<>();
    }
    Integer known = labels.get(label);
    if (known == null) {
      known = search(label);
      labels.put(label, known);
    }
    return known;
  }

  private int search(String label) throws SQLException {
    for (int column = 1; column <= mayOwn.length; column++) {
      if (description.getColumnLabel(column).equalsIgnoreCase(label)) {
        return column;
      }
    }
    int column = rows.find(label);
    if (column < 1 || column > mayOwn.length) {
      throw SqlState.BAD_ARGUMENT.error("The result has no column labelled " + label + ".");
    }
    return column;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    requireOpen();
    return description;
  }

  @Override
  public @Nullable Statement getStatement() {
    return owner.statement();
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return warned ? null : owner.warning();
  }

  @Override
  public void clearWarnings() {
    warned |= owner.warning() != null;
  }

  @Override
  public int getType() {
    return scrolls ? TYPE_SCROLL_INSENSITIVE : TYPE_FORWARD_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    Statement statement = owner.statement();
    return statement == null ? HOLD_CURSORS_OVER_COMMIT : statement.getResultSetHoldability();
  }

  @Override
  public int getFetchSize() throws SQLException {
    Statement statement = owner.statement();
    return fetchSize != 0 || statement == null ? fetchSize : statement.getFetchSize();
  }

  @Override
  public void setFetchSize(int size) throws SQLException {
    fetchSize = size;
    ResultSet current = rows.real();
    if (current != null) {
      current.setFetchSize(size);
    }
  }

  @Override
  public int getFetchDirection() {
    return FETCH_FORWARD;
  }

  /** The direction is a hint, and we take none. */
  @Override
  public void setFetchDirection(int direction) {}

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() throws SQLException {
    if (!closed) {
      closed = true;
      readable = 0;
      try {
        rows.close();
      } finally {
        reportEnd();
        owner.closed();
      }
    }
  }
}
