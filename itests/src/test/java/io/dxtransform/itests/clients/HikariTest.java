package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Crm.Dropped.class)
class HikariTest {
  private static final String QUERY =
      "select phone, count(*) from customers group by phone order by phone";

  private static HikariDataSource pool(Crm crm, int size) {
    HikariConfig config = new HikariConfig();
    config.setDriverClassName("io.dxtransform.DxTransformDriver");
    config.setJdbcUrl(crm.raw().maskedUrl(Masking.GROOVY.rules(crm.raw())));
    config.setMaximumPoolSize(size);
    config.setAutoCommit(false);
    return new HikariDataSource(config);
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void threadsThatShareAPoolGetTheCopysAnswer(Engine engine) throws Exception {
    Crm crm = Crm.on(engine);
    List<String> expected = crm.expected(QUERY);
    ExecutorService threads = Executors.newFixedThreadPool(6);
    try (HikariDataSource pool = pool(crm, 3)) {
      Callable<List<String>> read =
          () -> {
            try (Connection connection = pool.getConnection()) {
              return Rows.of(connection, QUERY);
            }
          };
      for (Future<List<String>> answer : threads.invokeAll(Collections.nCopies(12, read))) {
        assertThat(answer.get()).isEqualTo(expected);
      }
    } finally {
      threads.shutdown();
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aRefusalEvictsNoConnection(Engine engine) throws SQLException {
    Crm crm = Crm.on(engine);
    try (HikariDataSource pool = pool(crm, 1)) {
      Connection first;
      try (Connection connection = pool.getConnection()) {
        first = connection.unwrap(Connection.class);
        // The pool sets these back when the connection returns.
        connection.setReadOnly(true);
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        Replay.failsWith("42501", () -> connection.createStatement().execute("delete from orders"));
      }
      try (Connection connection = pool.getConnection()) {
        assertThat(connection.unwrap(Connection.class)).isSameAs(first);
        assertThat(Rows.of(connection, QUERY)).isEqualTo(crm.expected(QUERY));
        Replay.failsWith("42501", () -> connection.createStatement().execute("delete from orders"));
      }
    }
  }

  @Test
  void aPoolTakesOurDataSourceByName() throws SQLException {
    Crm crm = Crm.on(Engine.POSTGRES);
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName("io.dxtransform.DxTransformDataSource");
    config.addDataSourceProperty("url", crm.raw().maskedUrl(Masking.BUILT_IN.rules(crm.raw())));
    config.setMaximumPoolSize(1);
    try (HikariDataSource pool = new HikariDataSource(config);
        Connection connection = pool.getConnection()) {
      assertThat(Rows.of(connection, QUERY)).isEqualTo(crm.expected(QUERY));
    }
  }
}
