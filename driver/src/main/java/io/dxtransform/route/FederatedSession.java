package io.dxtransform.route;

import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.Views;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.guard.StoredSqlReader;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Request;
import io.dxtransform.result.Result;
import io.dxtransform.result.Rows;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.source.Source;
import io.dxtransform.source.StoredSql;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A session on the named sources of a rules file, all of whose statements go to Calcite. */
public final class FederatedSession implements Session {
  private final Federation federation;
  private final Map<Source, SourceSession> viewReaders = new HashMap<>();
  private final boolean pushdown;
  private final String log;

  public FederatedSession(
      RulesFile file,
      Map<String, String> vars,
      Properties info,
      @Nullable Path dirtyLog,
      ClassLoader host,
      boolean pushdown,
      String log)
      throws SQLException {
    this.pushdown = pushdown;
    this.log = log;
    this.federation =
        Federation.connect(
            file,
            vars,
            info,
            dirtyLog,
            host,
            new Views() {
              @Override
              public ResultSet query(Source source, String sql, Execution execution)
                  throws SQLException {
                return readView(source, sql, execution);
              }

              @Override
              public StoredSql storedSql() {
                return new StoredSqlReader();
              }
            });
  }

  public Federation federation() {
    return federation;
  }

  @Override
  public synchronized SourceSession on(Source source) throws SQLException {
    for (Source known : new ArrayList<>(viewReaders.keySet())) {
      if (known.connection().isClosed()) {
        Objects.requireNonNull(viewReaders.remove(known)).close();
      }
    }
    return viewReaders.computeIfAbsent(
        source, key -> new SourceSession(source, ledger(), pushdown, log));
  }

  private ResultSet readView(Source source, String sql, Execution execution) throws SQLException {
    Request request = new Request(source.connection(), false, false);
    request.begin(execution);
    request.setFetchSize(source.dialect().streamingFetchSize());
    try {
      Rows rows = Objects.requireNonNull(on(source).execute(new Text(sql), request).rows());
      Result.Owner owner =
          new Result.Owner() {
            @Override
            public @Nullable Statement statement() {
              return null;
            }

            @Override
            public void closed() throws SQLException {
              request.close();
            }
          };
      return new Result(rows, owner, false, false, 0);
    } catch (SQLException e) {
      request.close();
      throw e;
    }
  }

  @Override
  public <T extends @Nullable Object> T inspect(Text text, Request request, Question<T> question)
      throws SQLException {
    return question.ask(CalcitePlan.of(federation, text.sql));
  }

  @Override
  public Outcome execute(Text text, Request request) throws SQLException {
    return CalcitePlan.of(federation, text.sql).execute(request);
  }

  @Override
  public Rules rules() {
    return federation.rules();
  }

  @Override
  public RowAccounting ledger() {
    return federation.ledger();
  }

  @Override
  public Map<String, Source> sources() {
    return federation.sources();
  }

  @Override
  public synchronized void close() throws SQLException {
    try {
      for (SourceSession reader : viewReaders.values()) {
        reader.close();
      }
    } finally {
      federation.close();
    }
  }
}
