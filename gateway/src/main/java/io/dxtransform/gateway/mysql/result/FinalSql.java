package io.dxtransform.gateway.mysql.result;

import io.dxtransform.database.Stage;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.lexer.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A plan's SQL with its literals and stages filled in. */
final class FinalSql implements Sql.Filler {
  final String text;

  /** For each question mark, the number of the client's parameter. */
  final List<Integer> parameters = new ArrayList<>(0);

  private final List<String> literals;
  private final List<Stage> stages;

  FinalSql(ClientSql typed, Sql sql, List<String> literals, List<Stage> stages)
      throws SQLException {
    this.literals = literals;
    this.stages = stages;
    String written = sql.write(this, false);
    text = typed.prefix().isEmpty() ? written : typed.prefix() + written;
  }

  @Override
  public String literal(int slot) {
    return literals.get(slot - 1);
  }

  @Override
  public void parameter(int number) {
    parameters.add(number);
  }

  @Override
  public String stage(int slot) throws SQLException {
    return stages.get(slot).select(1, new ArrayList<>());
  }
}
