package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;

/** Statements of the shapes that Tableau's "Other Databases (JDBC)" connector sends. */
@ExtendWith(Crm.Dropped.class)
class TableauReplayTest {
  private static final String FROM = "\nFROM \"{schema}\".\"customers\" \"customers\"\n";

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void sheetsShowTheCopysNumbers(Engine engine, Masking masking) throws SQLException {
    try (Replay replay = new Replay(engine, masking)) {
      replay.givesTheCopysAnswer(
          Rows::of,
          "SELECT 1",
          "SELECT \"SUBCOL\" AS \"COL\" FROM (SELECT 1 AS \"SUBCOL\") \"SUBQUERY\" GROUP BY 1",
          "SELECT SUM(1) AS \"cnt:customers:ok\"" + FROM + "HAVING (COUNT(1) > 0)",
          "SELECT \"customers\".\"phone\" AS \"phone\", SUM(\"customers\".\"balance\") AS \"sum:balance:ok\""
              + FROM
              + "GROUP BY 1 ORDER BY 1",
          "SELECT COUNT(DISTINCT \"customers\".\"pin\") AS \"ctd:pin:ok\", MAX(\"customers\".\"phone\")"
              + FROM
              + "WHERE (\"customers\".\"city\" IN ('Lyon', '北京')) HAVING (COUNT(1) > 0)",
          "SELECT {fn YEAR(\"customers\".\"born\")} AS \"yr:born:ok\", MIN({fn LEFT(\"customers\".\"phone\", 5)})"
              + FROM
              + "WHERE (\"customers\".\"born\" >= {d '1985-01-01'}) GROUP BY 1 ORDER BY 1",
          "SELECT \"customers\".\"id\", \"customers\".\"phone\""
              + FROM
              + """
              INNER JOIN (
                SELECT "customers"."phone" AS "phone", SUM("customers"."balance") AS "$__alias__0"
                FROM "{schema}"."customers" "customers" GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5
              ) "t0" ON (("customers"."phone" = "t0"."phone")
                OR (("customers"."phone" IS NULL) AND ("t0"."phone" IS NULL)))
              ORDER BY 1""",
          """
          SELECT "Custom SQL Query"."phone" AS "phone", SUM("orders"."amount") AS "sum:amount:ok"
          FROM (select * from customers) "Custom SQL Query"
          INNER JOIN "orders" ON ("Custom SQL Query"."id" = "orders"."customer_id")
          GROUP BY 1 ORDER BY 2""");
    }
  }

  @Test
  void probesAreRefusedAndLeaveTheTransactionUsable() throws SQLException {
    try (Replay replay = new Replay(Engine.POSTGRES, Masking.BUILT_IN)) {
      replay.masked().setAutoCommit(false);
      replay.refuses(
          "CREATE LOCAL TEMPORARY TABLE \"#Tableau_1_Connect\" (\"COL\" INTEGER) ON COMMIT PRESERVE ROWS",
          "DROP TABLE \"#Tableau_1_Connect\"",
          "SELECT \"customers\".\"phone\" INTO TEMPORARY TABLE \"#Tableau_2_Temp\""
              + FROM
              + "LIMIT 5");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void aWrongPasswordKeepsTheSourcesState(Engine engine) throws SQLException {
    Database db = Crm.on(engine).raw();
    String ours = "jdbc:dxtransform:config=" + Masking.BUILT_IN.rules(db) + ";" + db.bareUrl();
    SQLException real =
        catchThrowableOfType(
            SQLException.class,
            () -> DriverManager.getConnection(db.bareUrl(), db.user(), "wrong"));
    assertThat(real.getSQLState()).startsWith("28");
    Replay.failsWith(
        real.getSQLState(), () -> DriverManager.getConnection(ours, db.user(), "wrong"));
  }

  @Test
  void theCustomizationFileNamesOurUrlAndTurnsOffWhatIsRefused() throws Exception {
    Document file =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(Project.file("conf/dxtransform.tdc").toFile());
    XPath path = XPathFactory.newInstance().newXPath();
    String subprotocol = path.evaluate("/connection-customization/driver/@name", file);
    assertThat(DriverManager.getDriver("jdbc:" + subprotocol + ":").getClass().getName())
        .isEqualTo("io.dxtransform.DxTransformDriver");
    for (String capability :
        new String[] {"CREATE_TEMP_TABLES", "SELECT_INTO", "SELECT_TOP_INTO"}) {
      assertThat(path.evaluate("//customization[@name='CAP_" + capability + "']/@value", file))
          .isEqualTo("no");
    }
  }
}
