package io.dxtransform.jdbc;

import io.dxtransform.calcite.Federation;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.Request;
import io.dxtransform.planner.Redaction;
import io.dxtransform.rules.Rules;
import io.dxtransform.session.Session;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.Map;

/** A session on the named sources of a rules file, all of whose statements go to Calcite. */
public final class FederatedSession implements Session {
  private final Federation federation;

  public FederatedSession(Federation federation) {
    this.federation = federation;
  }

  public Federation federation() {
    return federation;
  }

  @Override
  public SourceSession on(Source source) throws SQLException {
    return federation.sessionOn(source);
  }

  @Override
  public <T> T inspect(Text text, Request request, Question<T> question) throws SQLException {
    return question.ask(CalciteRunner.of(federation, text.sql));
  }

  @Override
  public Outcome execute(Text text, Request request) throws SQLException {
    return CalciteRunner.of(federation, text.sql).execute(request);
  }

  @Override
  public String redact(String sql) {
    return Redaction.ofStandard(sql);
  }

  @Override
  public Rules rules() {
    return federation.rules();
  }

  @Override
  public RowAccounting accounting() {
    return federation.accounting();
  }

  @Override
  public Map<String, Source> sources() {
    return federation.sources();
  }

  @Override
  public void close() throws SQLException {
    federation.close();
  }
}
