package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryCommandTest {
  private static final String RULES = "--config=../conf/sample.json";

  @TempDir Path folder;

  @Test
  void theSampleHasMaskedPhonesAFilteredRowAndADirtyOne() {
    Invocation query = Invocation.of("query", "select id, name, phone from customers");
    assertThat(query.lines())
        .containsExactly(
            "ID | NAME       | PHONE",
            "---+------------+------------",
            " 1 | 张伟       | 138****5678",
            " 2 | Alice Wong | 139****4321",
            " 5 | Bob Smith  | NULL");
    assertThat(query.err()).contains("3 rows (steps: 4 in, 3 out, 0 filtered, 1 dirty)");
  }

  @Test
  void jsonLinesKeepTypesDigitsAndRepeatedLabels() {
    String sql =
        "select 12345678901234567890.10 a, true a, null a_2, x'00ff' b, '1' c,"
            + " cast('NaN' as double) d";
    assertThat(Invocation.of("query", "--format", "jsonl", sql).lines())
        .containsExactly(
            """
            {"A":12345678901234567890.10,"A_3":true,"A_2":null,"B":"\\\\x00ff","C":"1","D":"NaN"}\
            """);
  }

  @Test
  void aFileAsWindowsSavesItAndStandardInputGiveTheSameRows() throws IOException {
    byte[] sql =
        "\uFEFF-- 查询\r\nselect phone from customers\r\nwhere name = '张伟';\r\n".getBytes(UTF_8);
    Path file = Files.write(folder.resolve("q.sql"), sql);
    assertThat(Invocation.of("query", "--format=csv", "--file=" + file).lines())
        .containsExactly("PHONE", "138****5678")
        .isEqualTo(Invocation.with(sql, Map.of(), "query", "--format=CSV").lines());
  }

  @Test
  void unusableSqlIsNamedAsSuch() {
    Invocation.with("select 1".getBytes(UTF_16), Map.of(), "query").assertFailed(1, "not UTF-8");
    Invocation.with(new byte[17 << 20], Map.of(), "query").assertFailed(1, "16 MiB");
    Invocation.of("query", "--file=missing.sql").assertFailed(1, "missing.sql");
    Invocation.of("query", " ").assertFailed(2, "empty");
    Invocation.of("query", "select '\uFFFD'").assertFailed(2, "locale");
    Invocation.of("query", "--file=a.sql", "select 1").assertFailed(2, "not both");
  }

  @Test
  void theStatusTellsWhatWentWrong() {
    Invocation.of("query", "select nothing from nowhere").assertFailed(1, "NOWHERE");
    Invocation.of().assertFailed(2, "query", "scan");
    Invocation.of("query", "--format=xml", "select 1").assertFailed(2, "xml");
    Invocation.of("query", "--url=jdbc:h2:mem:", "--config=missing.json", "select 1")
        .assertFailed(3, "missing.json");
    Invocation.of("query", "--url=jdbc:h2:mem:", "select 1").assertFailed(2, "--config");
    Invocation.of("query", "--url=jdbc:other:db", RULES, "select 1").assertFailed(3, "--driver");
    Invocation.of("query", "delete from customers").assertFailed(4, "refused");
  }

  @Test
  void thePasswordComesFromTheEnvironment() throws SQLException {
    String url = "jdbc:h2:mem:login";
    try (Connection owner = DriverManager.getConnection(url, "ann", "secret")) {
      SampleDatabase.fill(owner);
      String[] args = {"query", "--url=" + url, RULES, "--user=ann", "--format=csv", "select 1 a"};
      Invocation.of(args).assertFailed(3, "DXTRANSFORM_PASSWORD");
      Invocation right =
          Invocation.with(new byte[0], Map.of("DXTRANSFORM_PASSWORD", "secret"), args);
      assertThat(right.lines()).containsExactly("A", "1");
    }
  }

  @Test
  void outputThatCannotBeWrittenFailsTheCommand() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), full, err, Map.of(), false);
    assertThat(Cli.run(terminal, "query", "select 1")).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("No space left");
  }

  @Test
  void aTerminalShowsProgressWhileAStatementRunsAndThenErasesIt() throws SQLException {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, Map.of(), true);
    terminal.withProgress(
        () -> "7 rows",
        () -> {
          while (err.size() == 0) {
            LockSupport.parkNanos(10_000_000);
          }
          return true;
        });
    assertThat(err.toString(UTF_8)).endsWith("7 rows\r\033[K");
  }

  @Test
  void explainNamesTheRouteAndTheSteps() {
    assertThat(String.join("\n", Invocation.of("explain", "select phone from customers").lines()))
        .contains("stream", "dx_replace")
        .doesNotContain("13812345678");
  }

  @Test
  void eachCommandHasHelp() {
    for (String command : new String[] {"query", "explain", "scan", "check"}) {
      assertThat(String.join("\n", Invocation.of(command, "--help").lines()))
          .contains("dxtransform " + command, "--url", "Exit status");
    }
  }
}
