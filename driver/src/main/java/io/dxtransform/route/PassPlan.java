package io.dxtransform.route;

import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Request;
import io.dxtransform.result.Description;
import io.dxtransform.result.ParameterTypes;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that reaches no protected table, which goes to the real driver. */
final class PassPlan implements Plan {
  private final Sql sql;

  PassPlan(List<Token> tokens) {
    this.sql = new Sql().add(tokens);
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    return request.wire().deliver(sql, Collections.emptyList());
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    ResultSetMetaData real = request.wire().describe(sql, Collections.emptyList());
    return real == null ? null : Description.of(real);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return request.wire().parameters(sql, Collections.emptyList());
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    return Arrays.asList(
        "route: pass", "sql: " + request.wire().show(sql, Collections.emptyList()));
  }
}
