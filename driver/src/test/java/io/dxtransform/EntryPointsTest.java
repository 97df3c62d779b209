package io.dxtransform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The entry points as ordinary Maven artifacts, where there is no private folder. */
class EntryPointsTest {
  private static final String REAL = "jdbc:h2:mem:entry";
  private static final String RULES = "../conf/sample.json";

  private static Connection owner;

  @BeforeAll
  static void createSample() throws SQLException {
    owner = DriverManager.getConnection(REAL, "sa", "right");
    try (Statement statement = owner.createStatement()) {
      statement.execute("runscript from '../conf/sample.sql' charset 'UTF-8'");
    }
  }

  @AfterAll
  static void dropSample() throws SQLException {
    owner.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "postgresql-", "mysql-", "mariadb-"})
  void driverManagerFindsTheDriverUnderEachPrefix(String dialect) throws SQLException {
    String url = "jdbc:" + dialect + "dxtransform:config=" + RULES + ";" + REAL;
    assertThat(firstPhone(DriverManager.getConnection(url, "sa", "right")))
        .isEqualTo("138****5678");
  }

  @Test
  void otherUrlsAreLeftToOtherDrivers() throws SQLException {
    DxTransformDriver driver = new DxTransformDriver();
    assertThat(driver.connect(REAL, null)).isNull();
    assertThat(driver.getPropertyInfo(REAL, null)).isEmpty();
    assertThat(driver.acceptsURL(null)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 600})
  void theDataSourceMasksAndKeepsTheSourcesLoginError(int loginTimeout) throws SQLException {
    DxTransformDataSource source = dataSource("jdbc:dxtransform:" + REAL);
    source.setLoginTimeout(loginTimeout);
    assertThatThrownBy(() -> source.getConnection("sa", "wrong"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("28000"));
    assertThat(firstPhone(source.getConnection())).isEqualTo("138****5678");
  }

  @Test
  void theDataSourceNeverHandsOutARealConnection() {
    assertThatThrownBy(dataSource(REAL)::getConnection).hasMessageContaining("jdbc:dxtransform:");
  }

  @Test
  void theLoginTimeoutEndsTheWaitForASilentServer() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      DxTransformDataSource source =
          dataSource("jdbc:dxtransform:postgresql://127.0.0.1:" + silent.getLocalPort() + "/db");
      source.setLoginTimeout(1);
      assertThatThrownBy(source::getConnection).isInstanceOf(SQLTimeoutException.class);
    }
  }

  private static DxTransformDataSource dataSource(String url) {
    DxTransformDataSource source = new DxTransformDataSource();
    source.setUrl(url);
    source.setConfig(RULES);
    source.setUser("sa");
    source.setPassword("right");
    return source;
  }

  private static String firstPhone(Connection connection) throws SQLException {
    try (connection;
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select phone from customers where id = 1")) {
      rows.next();
      return rows.getString(1);
    }
  }
}
