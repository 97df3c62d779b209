package io.dxtransform.jdbc;

import io.dxtransform.database.Binding;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Parameters;
import io.dxtransform.execute.Request;
import io.dxtransform.result.JdbcValueGuard;
import io.dxtransform.result.Locators;
import io.dxtransform.session.Session;
import io.dxtransform.syntax.Operand;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement. It is planned when it runs, since a plan lasts only as its catalog does.
 */
class DxPrepared extends PreparedSurface {
  private final Session.Text text;
  private final @Nullable Object keys;

  DxPrepared(DxConnection connection, Request request, String sql, @Nullable Object keys) {
    super(connection, request);
    this.text = new Session.Text(sql);
    this.keys = keys;
  }

  @Override
  final boolean run(String sql, @Nullable Object otherKeys) throws SQLException {
    throw SqlState.WRONG_STATE.error("A prepared statement takes no other SQL.");
  }

  @Override
  public final boolean execute() throws SQLException {
    return run(text, keys);
  }

  @Override
  public final ResultSet executeQuery() throws SQLException {
    execute();
    return rows();
  }

  @Override
  public final int executeUpdate() throws SQLException {
    return (int) executeLargeUpdate();
  }

  @Override
  public final long executeLargeUpdate() throws SQLException {
    execute();
    return count();
  }

  @Override
  public final void addBatch() throws SQLException {
    Parameters entry = request.parameters().copy();
    addToBatch(
        () -> {
          Parameters current = request.parameters();
          request.setParameters(entry);
          try {
            execute();
          } finally {
            request.setParameters(current);
          }
        });
  }

  @Override
  final void set(int number, @Nullable Object value, Binding binding) throws SQLException {
    session();
    request.parameters().set(number, value, binding);
    if (request.parameters().operand(number) == Operand.OBJECT) {
      request.parameters().nameType(ParameterValues.typeName(value));
    }
  }

  @Override
  public final void setObject(int number, @Nullable Object value) throws SQLException {
    Object kept = ParameterValues.kept(JdbcValueGuard.real(value));
    set(
        number,
        ParameterValues.plain(kept),
        (statement, at) -> statement.setObject(at, Locators.bindable(statement, kept)));
  }

  @Override
  public final void setObject(int number, @Nullable Object value, int type) throws SQLException {
    Object kept = ParameterValues.kept(JdbcValueGuard.real(value));
    set(
        number,
        ParameterValues.plain(kept),
        (statement, at) -> statement.setObject(at, Locators.bindable(statement, kept, type), type));
    request.parameters().convertTo(number, type);
  }

  @Override
  public final void setObject(int number, @Nullable Object value, int type, int scale)
      throws SQLException {
    Object kept = ParameterValues.kept(JdbcValueGuard.real(value));
    set(
        number,
        ParameterValues.plain(kept),
        (statement, at) ->
            statement.setObject(at, Locators.bindable(statement, kept, type), type, scale));
    request.parameters().convertTo(number, type);
  }

  @Override
  public final void setObject(int number, @Nullable Object value, java.sql.SQLType type)
      throws SQLException {
    setObject(number, value, type.getVendorTypeNumber());
  }

  @Override
  public final void setObject(int number, @Nullable Object value, java.sql.SQLType type, int scale)
      throws SQLException {
    setObject(number, value, type.getVendorTypeNumber(), scale);
  }

  @Override
  public final void clearParameters() {
    request.parameters().clear();
  }

  @Override
  public final @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet current = getResultSet();
    return current != null && !current.isClosed()
        ? current.getMetaData()
        : session()
            .inspect(text, request, plan -> Optional.ofNullable(plan.describe(request)))
            .orElse(null);
  }

  @Override
  public final ParameterMetaData getParameterMetaData() throws SQLException {
    return session().inspect(text, request, plan -> plan.parameters(request));
  }
}
