package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanCommandTest {
  private static final String URL = "--url=jdbc:h2:mem:scan";
  private static final String[] RAW = {"13812345678", "zhang.wei", "Alice Wong", "张伟"};

  private Connection owner;
  private Path draft;

  @BeforeEach
  void createSample(@TempDir Path folder) throws SQLException {
    owner = DriverManager.getConnection("jdbc:h2:mem:scan");
    SampleDatabase.fill(owner);
    draft = folder.resolve("rules.json");
  }

  @AfterEach
  void dropSample() throws SQLException {
    owner.close();
  }

  @Test
  void theDraftHoldsNoValueAndMasksWhatWasFound() throws IOException {
    Invocation scan = Invocation.of("scan", URL);
    assertThat(scan.err()).contains("PUBLIC.CUSTOMERS.PHONE").doesNotContain("ORDERS");
    assertThat(scan.out() + scan.err()).doesNotContain(RAW);
    Files.writeString(draft, scan.out());

    assertThat(Invocation.of("query", URL, "--config=" + draft, "select * from customers").out())
        .contains("138****5678", "Singapore")
        .doesNotContain(RAW);
    assertThat(Invocation.of("scan", URL, "--config=" + draft).lines()).isEmpty();
  }

  @Test
  void awkwardNamesStayNames() throws SQLException {
    execute("create table \"a\"\"b // c\" (\"${x}\n\"\"\" text) as select '13812345678'");
    Invocation.of("scan", URL, "--output=" + draft).lines();
    String sql = "select * from \"a\"\"b // c\"";
    assertThat(Invocation.of("query", URL, "--config=" + draft, "--format=csv", sql).lines())
        .endsWith("138****5678");
  }

  @Test
  void givenRulesItListsWhatTheyMiss() throws SQLException {
    execute("create table leads (mobile bigint)");
    String rules = "--config=../conf/sample.json";
    Invocation audit = Invocation.of("scan", URL, rules);
    audit.assertFailed(5, "2 sensitive-looking columns");
    assertThat(audit.out()).contains("CUSTOMERS.NAME", "LEADS.MOBILE").doesNotContain("PHONE");
    assertThat(Invocation.of("scan", URL, rules, "--ignore=name", "--ignore=leads.*").lines())
        .isEmpty();
  }

  @Test
  void anExistingFileIsNeverOverwritten() throws IOException {
    Files.writeString(draft, "mine");
    Invocation.of("scan", URL, "--output=" + draft).assertFailed(2, "exists");
    assertThat(draft).hasContent("mine");
  }

  @Test
  void aMistypedSchemaDoesNotPassForACleanOne() {
    Invocation.of("scan", URL, "--schema=public", "--schema=pubic").assertFailed(1, "pubic");
  }

  @Test
  void checkListsStepsViewsAndRoutines() throws SQLException {
    execute("create view phones as select phone from customers");
    execute("create alias parse for 'java.lang.Integer.parseInt(java.lang.String)'");
    assertThat(Invocation.of("check", URL, "--config=../conf/sample.json").out())
        .containsSubsequence(
            "CUSTOMERS", "dx_filter", "dx_replace", "dx_digest", "PHONES: expanded", "Routines")
        .containsIgnoringCase("parse: refused")
        .doesNotContain("refused: refused");
  }

  @Test
  void checkNamesAMistypedColumn() throws IOException {
    String rules = Files.readString(Path.of("../conf/sample.json"));
    Files.writeString(draft, rules.replace("\"phone\"", "\"phnoe\""));
    Invocation.of("check", URL, "--config=" + draft).assertFailed(3, "rules.json", "phnoe");
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = owner.createStatement()) {
      statement.execute(sql);
    }
  }
}
