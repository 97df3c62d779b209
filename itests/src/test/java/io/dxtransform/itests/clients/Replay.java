package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Makes a client's calls twice: through the driver, and on the copy. SQL quotes names with double
 * quotes, and has {@code {schema}} for the schema's name.
 */
final class Replay implements AutoCloseable {
  /** How a client runs a statement, and what it makes of the result. */
  interface Client {
    List<String> read(Connection connection, String sql) throws SQLException;
  }

  private final Crm crm;
  private final Connection masked;
  private final Connection copy;

  Replay(Engine engine, Masking masking) throws SQLException {
    crm = Crm.on(engine);
    masked = crm.masked(masking);
    copy = crm.copy().connect();
  }

  Connection masked() {
    return masked;
  }

  void givesTheCopysAnswer(Client client, String... statements) throws SQLException {
    for (String sql : statements) {
      List<String> expected = client.read(copy, spell(sql, crm.copy().schema()));
      assertThat(client.read(masked, spell(sql, crm.raw().schema())))
          .as(sql)
          .isNotEmpty()
          .isEqualTo(expected);
    }
  }

  /** For catalog queries, which describe the source itself. */
  void givesTheSourcesAnswer(Client client, String... statements) throws SQLException {
    try (Connection real = crm.raw().connect()) {
      for (String statement : statements) {
        String sql = spell(statement, crm.raw().schema());
        assertThat(client.read(masked, sql)).as(sql).isEqualTo(client.read(real, sql));
      }
    }
  }

  void passes(String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = masked.createStatement()) {
        statement.execute(spell(sql, crm.raw().schema()));
      }
    }
  }

  /** Each is refused, and the connection then still reads. */
  void refuses(String... statements) throws SQLException {
    for (String sql : statements) {
      failsWith("42501", () -> passes(sql));
      givesTheCopysAnswer(Rows::of, "select id, phone from customers where id = 1");
    }
  }

  static void failsWith(String state, ThrowingCallable call) {
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(call)
        .satisfies(e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
  }

  private String spell(String sql, String schema) {
    String named = sql.replace("{schema}", schema);
    return crm.raw().engine().isMySqlFamily() ? named.replace('"', '`') : named;
  }

  @Override
  public void close() throws SQLException {
    masked.close();
    copy.close();
  }
}
