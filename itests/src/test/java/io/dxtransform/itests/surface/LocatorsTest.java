package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** No JDBC call makes the real driver read what a value points to. */
class LocatorsTest {
  private static final Path RULES =
      Project.write(
          "rules.json",
          """
          {"tables": {"t": {"transformer": [{"name": "dx_mask", "parameter": {"column": "phone"}}]}}}
          """);

  private static void assertRefused(ThrowingCallable call) {
    assertThatThrownBy(call).hasFieldOrPropertyWithValue("SQLState", "42501");
  }

  private static void assertNoLob(ResultSet row, int column) {
    assertRefused(() -> row.getBlob(column));
    assertRefused(() -> row.getClob(column));
    assertRefused(() -> row.getObject(column, Blob.class));
    assertRefused(() -> row.getObject(column, Clob.class));
  }

  @Test
  void noNumberOpensALargeObject() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select lo_from_bytea(4242, 'SECRET') scan, 'p'::text phone");
      try (Connection masked = db.masked(RULES);
          Statement statement = masked.createStatement();
          PreparedStatement prepared = masked.prepareStatement("select ?")) {
        masked.setAutoCommit(false);
        for (String list : List.of("scan from t", "max(scan) from t", "4242::int8", "'4242'")) {
          ResultSet row = statement.executeQuery("select " + list);
          assertThat(row.next()).isTrue();
          assertNoLob(row, 1);
          assertThat(row.getBinaryStream(1)).hasContent("4242");
        }
        ResultSet row = statement.executeQuery("select array[4242::oid], null::oid");
        assertThat(row.next()).isTrue();
        assertThat(row.getBlob(2)).isNull();
        ResultSet elements = row.getArray(1).getResultSet();
        assertThat(elements.next()).isTrue();
        assertNoLob(elements, 2);
        prepared.setBlob(1, new ByteArrayInputStream(new byte[1]));
        assertRefused(prepared::executeQuery);
      }
    }
  }

  @Test
  void namingACursorTakesNoRowFromIt() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select 'p'::text phone from generate_series(1, 5)");
      try (Connection masked = db.masked(RULES);
          Statement scan = masked.createStatement();
          Statement other = masked.createStatement()) {
        masked.setAutoCommit(false);
        scan.setFetchSize(1);
        ResultSet rows = scan.executeQuery("select phone from t");
        ResultSet names =
            other.executeQuery("select ('C_' || n)::refcursor from generate_series(1, 9) n");
        while (names.next()) {
          assertRefused(() -> names.getObject(1));
        }
        assertThat(Rows.of(rows)).hasSize(5);
      }
    }
  }

  @Test
  void connectorJRunsNoCellOrSavepointNameAsSql() throws SQLException {
    try (Database db = Engine.MARIADB_CONNECTOR_J.create()) {
      db.execute(
          "create table t (id int primary key, phone varchar(9), note blob)",
          "insert into t values (1, 'SECRET', 'phone')");
      try (Connection masked =
              DriverManager.getConnection(db.maskedUrl(RULES) + "&emulateLocators=true");
          Statement statement = masked.createStatement()) {
        ResultSet row = statement.executeQuery("select id, note from t");
        assertThat(row.next()).isTrue();
        assertRefused(() -> row.getBlob(2));
        assertRefused(() -> masked.setSavepoint("a`b"));
      }
    }
  }
}
