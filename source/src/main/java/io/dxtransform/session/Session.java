package io.dxtransform.session;

import io.dxtransform.chain.RowAccounting;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.PlanRunner;
import io.dxtransform.execute.Request;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.rules.Rules;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans and runs one connection's statements. */
public interface Session extends SqlCloseable {
  /** A statement's text, and the plan that a session keeps with it between executions. */
  final class Text {
    public final String sql;
    final ParameterStyle style;
    final boolean streams;
    PlanCache.@Nullable Kept kept;

    public Text(String sql) {
      this(sql, ParameterStyle.QUESTION_MARK, true);
    }

    /**
     * A text whose plan the caller carries out.
     *
     * @param style how it marks its parameters, if it is prepared
     * @param streams whether the caller can run steps on the rows that come back. If not, the
     *     source makes each row as the client gets it.
     */
    public Text(String sql, ParameterStyle style, boolean streams) {
      this.sql = sql;
      this.style = style;
      this.streams = streams;
    }
  }

  /** A question to a plan that runs nothing. */
  interface Question<T> {
    T ask(PlanRunner plan) throws SQLException;
  }

  /** Asks a plan that holds now, for the request's parameters. */
  <T> T inspect(Text text, Request request, Question<T> question) throws SQLException;

  Outcome execute(Text text, Request request) throws SQLException;

  /** A statement's text without its literals and comments. */
  String redact(String sql);

  Rules rules();

  RowAccounting accounting();

  /** The sources by name; one without a name where the URL gives it. */
  Map<String, Source> sources();

  /** The session in which statements on one of those sources are planned. */
  SourceSession on(Source source) throws SQLException;
}
