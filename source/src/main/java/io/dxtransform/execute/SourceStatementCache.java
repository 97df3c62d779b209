package io.dxtransform.execute;

import io.dxtransform.database.Binding;
import io.dxtransform.database.Stage;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.source.Cancels;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The real statements behind one of the client's. Each is reused for as long as its SQL is. */
public final class SourceStatementCache {
  /** A staged join needs one for each table, and a window one for each size. */
  private static final int KEPT = 8;

  private final Connection connection;
  private final Request request;
  private @Nullable Text failed;
  private final List<Line> lines = new ArrayList<>(2);

  SourceStatementCache(Connection connection, Request request) {
    this.connection = connection;
    this.request = request;
  }

  /** Runs SQL whose results go to the client as they are, under the client's settings. */
  public Outcome deliver(Sql sql, List<Stage> stages) throws SQLException {
    CatalogCheck check = request.check();
    Line line =
        line(sql, stages, request.scrollable(), check == null ? request.keys() : null, check);
    try {
      boolean hasRows = line.run(request.maxRows(), request.fetchSize());
      return check == null
          ? Outcome.of(line.statement, hasRows)
          : Outcome.of(line.statement, check.verify(line.statement));
    } finally {
      line.forgetStagedRows();
    }
  }

  /** Runs a query whose rows we read ourselves. The result lasts until the same SQL runs again. */
  public ResultSet query(Sql sql, long maxRows, int fetchSize, boolean scrollable)
      throws SQLException {
    CatalogCheck check = request.check();
    Line line = line(sql, Collections.emptyList(), scrollable, null, check);
    line.run(maxRows, fetchSize);
    return check == null ? line.statement.getResultSet() : check.verify(line.statement).get(0);
  }

  /** Runs SQL that returns nothing. */
  void run(Sql sql) throws SQLException {
    CatalogCheck check = request.check();
    Line line = line(sql, Collections.emptyList(), false, null, check);
    line.run(0, 0);
    if (check != null) {
      check.verify(line.statement);
    }
  }

  /** For a position in the SQL that failed last, that in the user's tokens; 0 if it has none. */
  public int positionIn(List<Token> typed, int position) {
    Text text = failed;
    return text == null
        ? position
        : Positions.inUsersText(position, text.source.tokens(), text::written, typed);
  }

  public @Nullable ResultSetMetaData describe(Sql sql, List<Stage> stages) throws SQLException {
    Line line = described(sql, stages);
    return line.noting(((PreparedStatement) line.statement)::getMetaData);
  }

  public ParameterTypes parameters(Sql sql, List<Stage> stages) throws SQLException {
    Line line = described(sql, stages);
    return new ParameterTypes(
        line.noting(((PreparedStatement) line.statement)::getParameterMetaData), line.text.order);
  }

  /** H2 cannot describe a stage before it is bound, and pgjdbc describes what is bound. */
  private Line described(Sql sql, List<Stage> stages) throws SQLException {
    Line line = line(sql, stages, request.scrollable(), null, null);
    line.text.bind((PreparedStatement) line.statement, false);
    return line;
  }

  /** The SQL as it is sent, for a plan. */
  public String show(Sql sql, List<Stage> stages) throws SQLException {
    return new Text(sql, stages, false, false).sql.trim();
  }

  private Line line(
      Sql sql,
      List<Stage> stages,
      boolean scrollable,
      @Nullable Object keys,
      @Nullable CatalogCheck check)
      throws SQLException {
    boolean bindsKey = request.bindsKey() && !sql.binds();
    boolean prepared = request.prepared() || sql.binds() || bindsKey;
    boolean constant = (request.prepared() || bindsKey) && stages.isEmpty();
    String prefix = check == null ? "" : check.prefix();
    String suffix = check == null ? "" : check.suffix();
    failed = null;
    for (int i = lines.size() - 1; i >= 0; i--) {
      Line line = lines.get(i);
      boolean fits = line.scrollable == scrollable && line.keys == keys;
      if (fits && constant && line.sql == sql && line.text.suffix.equals(suffix)) {
        return line;
      } else if (fits && !prepared && line.sql == null) {
        line.text = new Text(sql, stages, false, false).between(prefix, suffix);
        return line;
      } else if (!line.text.stages.isEmpty() || (i == 0 && lines.size() == KEPT)) {
        lines.remove(i).close();
      }
    }
    Text text = new Text(sql, stages, prepared, bindsKey).between(prefix, suffix);
    // pgjdbc fetches an updatable result as text, as it does that of a plain statement.
    Statement statement =
        bindsKey
            ? connection.prepareStatement(
                text.sql,
                scrollable ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY,
                ResultSet.CONCUR_UPDATABLE)
            : prepared ? prepare(text.sql, scrollable, keys) : create(scrollable);
    Line line = new Line(prepared ? sql : null, statement, text, scrollable, keys);
    lines.add(line);
    return line;
  }

  private Statement create(boolean scrollable) throws SQLException {
    return scrollable
        ? connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
        : connection.createStatement();
  }

  private PreparedStatement prepare(String sql, boolean scrollable, @Nullable Object keys)
      throws SQLException {
    if (keys instanceof String[]) {
      return connection.prepareStatement(sql, (String[]) keys);
    } else if (keys instanceof int[]) {
      return connection.prepareStatement(sql, (int[]) keys);
    } else if (keys != null) {
      return connection.prepareStatement(sql, (Integer) keys);
    }
    return scrollable
        ? connection.prepareStatement(
            sql, ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
        : connection.prepareStatement(sql);
  }

  void close() throws SQLException {
    while (!lines.isEmpty()) {
      lines.remove(lines.size() - 1).close();
    }
  }

  /** SQL with its places filled, and where its parameters come from. */
  private final class Text implements Sql.Filler {
    /**
     * For each parameter, the user's number, 0 for the next staged one, or minus a literal's slot.
     */
    final List<Integer> order = new ArrayList<>(0);

    final List<Binding> staged = new ArrayList<>(0);
    final Map<Integer, String> selects = new HashMap<>(0);
    final boolean bindsKey;
    final Sql source;
    final List<Stage> stages;
    String sql;
    String suffix = "";

    Text(Sql source, List<Stage> stages, boolean prepared, boolean bindsKey) throws SQLException {
      this.bindsKey = bindsKey;
      this.source = source;
      this.stages = stages;
      this.sql = source.write(this, prepared);
    }

    Text between(String prefix, String probe) {
      suffix = probe;
      sql = probe.isEmpty() ? sql : prefix + sql + ";" + probe;
      return this;
    }

    String written(Token token) {
      if (token.type() == Token.Type.STAGE) {
        return selects.getOrDefault(token.slot(), "");
      }
      return token.slot() == 0 || token.type() == Token.Type.PARAMETER
          ? token.text()
          : request.literals().get(token.slot() - 1);
    }

    @Override
    public String literal(int slot) {
      if (bindsKey) {
        order.add(-slot);
        return "?";
      }
      return request.literals().get(slot - 1);
    }

    @Override
    public void parameter(int number) {
      order.add(number);
    }

    @Override
    public String stage(int slot) throws SQLException {
      int before = staged.size();
      String select = stages.get(slot).select(staged);
      order.addAll(Collections.nCopies(staged.size() - before, 0));
      selects.put(slot, select);
      return select;
    }

    void bind(PreparedStatement statement, boolean all) throws SQLException {
      for (int i = 0, next = 0; i < order.size(); i++) {
        int number = order.get(i);
        if (number == 0) {
          staged.get(next++).bind(statement, i + 1);
        } else if (number < 0) {
          statement.setLong(i + 1, Long.parseLong(request.literals().get(-number - 1)));
        } else if (all) {
          request.parameters().binding(number).bind(statement, i + 1);
        }
      }
    }
  }

  private final class Line implements Request.Interrupter {
    /** Null for a plain statement, which takes any text. */
    final @Nullable Sql sql;

    final Statement statement;
    final boolean scrollable;
    final @Nullable Object keys;
    Text text;
    private long maxRows;
    private int fetchSize;
    private volatile boolean closed;
    private volatile boolean running;
    private final int usualFetchSize;

    Line(
        @Nullable Sql sql,
        Statement statement,
        Text text,
        boolean scrollable,
        @Nullable Object keys)
        throws SQLException {
      this.sql = sql;
      this.statement = statement;
      this.text = text;
      this.scrollable = scrollable;
      this.keys = keys;
      this.usualFetchSize = statement.getFetchSize();
    }

    boolean run(long rows, int size) throws SQLException {
      if (rows != maxRows || size != fetchSize) {
        // Some drivers insist that the fetch size is not above maxRows at any moment.
        statement.setMaxRows(0);
        statement.setFetchSize(
            size == 0 ? usualFetchSize : rows > 0 ? (int) Math.min(size, rows) : size);
        statement.setMaxRows(rows > Integer.MAX_VALUE ? 0 : (int) rows);
        maxRows = rows;
        fetchSize = size;
      }
      running = true;
      try {
        request.working(this);
        return noting(this::execute);
      } finally {
        // A cancel that is on its way must arrive before the next statement starts.
        synchronized (this) {
          running = false;
        }
      }
    }

    /** Notes the text if the source rejects it. */
    <T> T noting(Source.Work<T> work) throws SQLException {
      try {
        return work.run();
      } catch (SQLException e) {
        failed = text;
        throw e;
      }
    }

    private boolean execute() throws SQLException {
      if (sql != null) {
        text.bind((PreparedStatement) statement, true);
        return ((PreparedStatement) statement).execute();
      } else if (keys instanceof String[]) {
        return statement.execute(text.sql, (String[]) keys);
      } else if (keys instanceof int[]) {
        return statement.execute(text.sql, (int[]) keys);
      }
      return keys == null
          ? statement.execute(text.sql)
          : statement.execute(text.sql, (Integer) keys);
    }

    void close() throws SQLException {
      closed = true;
      statement.close();
    }

    /** They no longer count against the memory budget, so nothing may keep them on the heap. */
    void forgetStagedRows() throws SQLException {
      if (!text.staged.isEmpty() && text.stages.stream().noneMatch(Stage::isReadLazily)) {
        text.staged.clear();
        if (!statement.isClosed()) {
          ((PreparedStatement) statement).clearParameters();
        }
      }
    }

    @Override
    public synchronized void interrupt() throws SQLException {
      // Connector/J's isClosed waits for the very call that we mean to stop.
      if (running) {
        Cancels.send(connection, statement);
      } else if (!closed) {
        statement.cancel();
      }
    }
  }
}
