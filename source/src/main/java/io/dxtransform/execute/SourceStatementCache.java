package io.dxtransform.execute;

import io.dxtransform.database.Binding;
import io.dxtransform.database.Stage;
import io.dxtransform.error.SqlSupplier;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.source.Cancels;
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
  /** A staged join needs one for each table, and a streamed query one for each LIMIT. */
  private static final int MOST_STATEMENTS = 8;

  /** Stages of up to this many bytes may stay with their statement, which can then be reused. */
  private static final int SMALL_STAGES = 1 << 14;

  private final Connection connection;
  private final Request request;
  private @Nullable FilledSql failed;
  private final List<CachedStatement> cache = new ArrayList<>(2);

  SourceStatementCache(Connection connection, Request request) {
    this.connection = connection;
    this.request = request;
  }

  /** Runs SQL whose results go to the client as they are, under the client's settings. */
  public Outcome deliver(Sql sql, List<Stage> stages) throws SQLException {
    CatalogCheck check = request.check();
    CachedStatement cached =
        statementFor(
            sql, stages, request.scrollable(), check == null ? request.keys() : null, check);
    try {
      boolean hasRows = cached.run(request.maxRows(), request.fetchSize());
      return check == null
          ? Outcome.of(cached.statement, hasRows)
          : Outcome.of(cached.statement, check.verify(cached.statement));
    } finally {
      cached.forgetStagedRows();
    }
  }

  /** Runs a query whose rows we read ourselves. The result lasts until the same SQL runs again. */
  public ResultSet query(Sql sql, long maxRows, int fetchSize, boolean scrollable)
      throws SQLException {
    CatalogCheck check = request.check();
    CachedStatement cached = statementFor(sql, Collections.emptyList(), scrollable, null, check);
    cached.run(maxRows, fetchSize);
    return check == null ? cached.statement.getResultSet() : check.verify(cached.statement).get(0);
  }

  /** Runs SQL that returns nothing. */
  void run(Sql sql) throws SQLException {
    CatalogCheck check = request.check();
    CachedStatement cached = statementFor(sql, Collections.emptyList(), false, null, check);
    cached.run(0, 0);
    if (check != null) {
      check.verify(cached.statement);
    }
  }

  /** Maps a position in the SQL that failed last to one in the user's text; 0 for none. */
  public int positionIn(List<Token> typed, int position) {
    FilledSql text = failed;
    return text == null
        ? position
        : UserTextPositions.inUsersText(position, text.source.tokens(), text::written, typed);
  }

  public @Nullable ResultSetMetaData describe(Sql sql, List<Stage> stages) throws SQLException {
    CachedStatement cached = described(sql, stages);
    return cached.rememberingFailure(((PreparedStatement) cached.statement)::getMetaData);
  }

  public ParameterTypes parameters(Sql sql, List<Stage> stages) throws SQLException {
    CachedStatement cached = described(sql, stages);
    return new ParameterTypes(
        cached.rememberingFailure(((PreparedStatement) cached.statement)::getParameterMetaData),
        cached.text.order);
  }

  /** H2 cannot describe a stage before it is bound, and pgjdbc describes what is bound. */
  private CachedStatement described(Sql sql, List<Stage> stages) throws SQLException {
    CachedStatement cached = statementFor(sql, stages, request.scrollable(), null, null);
    cached.text.bind((PreparedStatement) cached.statement, false);
    return cached;
  }

  /** The SQL as it is sent, for a plan. */
  public String show(Sql sql, List<Stage> stages) throws SQLException {
    return new FilledSql(sql, stages, false, false).sql.trim();
  }

  private CachedStatement statementFor(
      Sql sql,
      List<Stage> stages,
      boolean scrollable,
      @Nullable Object keys,
      @Nullable CatalogCheck check)
      throws SQLException {
    boolean bindsKey = request.bindsKey() && !sql.binds();
    boolean prepared = request.prepared() || sql.binds() || bindsKey;
    boolean sameTextEachTime = (request.prepared() || bindsKey) && stages.isEmpty();
    String prefix = check == null ? "" : check.prefix();
    String suffix = check == null ? "" : check.suffix();
    failed = null;
    FilledSql staged =
        stages.isEmpty()
            ? null
            : new FilledSql(sql, stages, prepared, bindsKey).between(prefix, suffix);
    for (int i = cache.size() - 1; i >= 0; i--) {
      CachedStatement cached = cache.get(i);
      boolean fits = cached.scrollable == scrollable && cached.keys == keys;
      if (fits && sameTextEachTime && cached.sql == sql && cached.text.suffix.equals(suffix)) {
        return cached;
      } else if (fits
          && staged != null
          && cached.sql == sql
          && cached.text.sql.equals(staged.sql)) {
        cached.text = staged;
        return cached;
      } else if (fits && !prepared && cached.sql == null) {
        cached.text = new FilledSql(sql, stages, false, false).between(prefix, suffix);
        return cached;
      } else if (cached.text.isSpent(staged != null)
          || (i == 0 && cache.size() == MOST_STATEMENTS)) {
        cache.remove(i).close();
      }
    }
    FilledSql text =
        staged != null
            ? staged
            : new FilledSql(sql, stages, prepared, bindsKey).between(prefix, suffix);
    // pgjdbc fetches an updatable result as text, as it does that of a plain statement.
    Statement statement =
        bindsKey
            ? connection.prepareStatement(
                text.sql,
                scrollable ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY,
                ResultSet.CONCUR_UPDATABLE)
            : prepared ? prepare(text.sql, scrollable, keys) : create(scrollable);
    CachedStatement cached =
        new CachedStatement(prepared ? sql : null, statement, text, scrollable, keys);
    cache.add(cached);
    return cached;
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
    while (!cache.isEmpty()) {
      cache.remove(cache.size() - 1).close();
    }
  }

  /** SQL with its places filled, and where its parameters come from. */
  private final class FilledSql implements Sql.Filler {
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

    FilledSql(Sql source, List<Stage> stages, boolean prepared, boolean bindsKey)
        throws SQLException {
      this.bindsKey = bindsKey;
      this.source = source;
      this.stages = stages;
      this.sql = source.write(this, prepared);
    }

    FilledSql between(String prefix, String probe) {
      suffix = probe;
      sql = probe.isEmpty() ? sql : prefix + sql + ";" + probe;
      return this;
    }

    /** Whether its stages must leave the heap before the next query, which may have its own. */
    boolean isSpent(boolean nextIsStaged) {
      return !stages.isEmpty()
          && (nextIsStaged || stages.stream().mapToLong(Stage::bytes).sum() > SMALL_STAGES);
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

  private final class CachedStatement {
    /** Null for a plain statement, which takes any text. */
    final @Nullable Sql sql;

    final Statement statement;
    final boolean scrollable;
    final @Nullable Object keys;
    FilledSql text;
    private long maxRows;
    private int fetchSize;
    private volatile boolean closed;
    private volatile boolean running;
    private final int usualFetchSize;

    CachedStatement(
        @Nullable Sql sql,
        Statement statement,
        FilledSql text,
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
        request.working(this::interrupt);
        return rememberingFailure(this::execute);
      } finally {
        // A cancel that is on its way must arrive before the next statement starts.
        synchronized (this) {
          running = false;
        }
      }
    }

    /** Notes the text if the source rejects it. */
    <T> T rememberingFailure(SqlSupplier<T> work) throws SQLException {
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

    /** Sent rows no longer count against the memory budget, so they must leave the heap. */
    void forgetStagedRows() throws SQLException {
      if (!text.staged.isEmpty() && text.stages.stream().noneMatch(Stage::isReadLazily)) {
        text.staged.clear();
        if (!statement.isClosed()) {
          ((PreparedStatement) statement).clearParameters();
        }
      }
    }

    synchronized void interrupt() throws SQLException {
      // Connector/J's isClosed waits for the very call that we mean to stop.
      if (running) {
        Cancels.send(connection, statement);
      } else if (!closed) {
        statement.cancel();
      }
    }
  }
}
