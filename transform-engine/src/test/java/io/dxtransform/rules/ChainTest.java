package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static io.dxtransform.rules.Bench.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.alibaba.fastjson2.JSON;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.Run;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChainTest {
  private static final String FILTER = step("dx_filter", "`column`: `status`, `paras`: [`=`, `x`]");
  private static final String PHONE = step("dx_replace", "`column`: `phone`, `paras`: [3, 4, `*`]");
  private static final String EMAIL = step("dx_hmac", "`column`: `email`, `key`: `hunter2`");

  @TempDir Path folder;

  private Bench bench(String settings) throws Exception {
    return new Bench(folder, CUSTOMERS, with(settings, FILTER, PHONE, EMAIL));
  }

  /** Runs one statement on rows that are kept (k), filtered (f) or dirty (d). */
  private static Execution scan(Bench bench, String fates) throws SQLException {
    Execution execution = bench.accounting.begin();
    String[] cells = customer();
    try (Run run = bench.start(bench.program(), execution, cells)) {
      for (char fate : fates.toCharArray()) {
        cells[2] = fate == 'k' ? "13812345678" : "\"\n";
        cells[4] = fate == 'f' ? "x" : null;
        assertThat(run.wouldAccept()).isEqualTo(fate == 'k');
        assertThat(run.accept()).isEqualTo(fate == 'k');
      }
    }
    execution.finish();
    return execution;
  }

  @Test
  void aStatementRunsOnlyTheStepsThatDecideFateOrMakeItsColumns() throws Exception {
    try (Bench bench = bench("")) {
      assertThat(bench.program("name").steps())
          .containsExactly("dx_filter(status)", "dx_replace(phone)");
      assertThat(bench.inputs("name")).containsExactly("id", "phone", "status");
      assertThat(bench.inputs("email")).containsExactly("id", "phone", "email", "status");
    }
  }

  @Test
  void aStepRunsForTheSakeOfALaterOneThatReadsItsColumn() throws Exception {
    String copy = step("dx_aviator", "`column`: `name`, `code`: `email`, `onError`: `null`");
    String rules = steps(EMAIL, copy, step("dx_hide", "`column`: `email`"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      assertThat(bench.program("name").steps())
          .containsExactly("dx_hmac(email)", "dx_aviator(name)");
      assertThat(bench.program("id").steps()).isEmpty();
      assertThat(bench.program().losesRows()).isFalse();
      assertThat(bench.row(customer()).get("name")).hasSize(64);
    }
  }

  @Test
  void anUnreadableValueMakesTheRowDirtyWhicheverColumnsAreWanted() throws Exception {
    String[] row = customer("born", Bench.UNREADABLE);
    String swallow = "`code`: `try { record.getColumn(6) } catch (e) {}; record`";
    for (String step : List.of(step("dx_mask", "`column`: `born`"), step("dx_groovy", swallow))) {
      try (Bench bench = new Bench(folder, CUSTOMERS, steps(step));
          Run run = bench.start(bench.program("id"), bench.accounting.begin(), row)) {
        assertThat(run.accept()).isFalse();
      }
    }
  }

  @Test
  void aStepAfterAHideMayNotNameTheColumn() {
    String rules = steps(step("dx_hide", "`column`: `status`"), FILTER);
    assertThatThrownBy(() -> new Bench(folder, CUSTOMERS, rules)).hasMessageContaining("dx_hide");
  }

  @Test
  void theLogGivesTheKeyAndCauseButValuesOnlyOnRequest() throws Exception {
    try (Bench quiet = bench("");
        Bench open = bench("`dirtyLog`: {`values`: true},")) {
      scan(quiet, "kdf");
      scan(open, "d");
      List<String> lines = quiet.logged();
      assertThat(lines).hasSize(2);
      assertThat(JSON.parseObject(lines.get(0)))
          .containsOnlyKeys("time", "table", "key", "step", "column", "cause")
          .containsEntry("table", "public.customers")
          .containsEntry("key", Map.of("id", 7))
          .containsEntry("column", "phone");
      assertThat(JSON.parseObject(lines.get(1))).containsEntry("values", Map.of("phone", "\"\n"));
    }
  }

  @Test
  void theLogLeavesOutAKeyThatAStepChanges() throws Exception {
    String rules = steps(PHONE, step("dx_mask", "`column`: `id`"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      scan(bench, "d");
      assertThat(bench.logged()).singleElement().asString().doesNotContain("\"key\"");
    }
  }

  @Test
  void aLogThatCannotBeWrittenFailsTheStatement() throws Exception {
    try (Bench bench = bench("")) {
      Files.createDirectory(bench.log);
      assertThat(catchThrowableOfType(SQLException.class, () -> scan(bench, "kd")).getSQLState())
          .isEqualTo("58030");
    }
  }

  @Test
  void connectionsShareALogWithoutTornLines() throws Exception {
    List<Callable<Execution>> scans = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      Bench bench = bench("");
      scans.add(() -> scan(bench, "d".repeat(300)));
    }
    ExecutorService threads = Executors.newFixedThreadPool(8);
    threads.invokeAll(scans);
    threads.shutdown();
    assertThat(Files.readAllLines(folder.resolve("dirty.jsonl")))
        .hasSize(2400)
        .allMatch(line -> line.matches("\\{\"time\"[^{]*\\{[^{]*\"}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          `record`: 0 | kfk | kfd
          `record`: 2 | dkd | dkdd
          `percentage`: 0.25 | dkkk | dkkfffff
          `record`: 3, `percentage`: 0 | ddd | dddd
          """)
  void theErrorLimitCountsPerStatement(String limit, String within, String beyond)
      throws Exception {
    try (Bench bench = bench("`errorLimit`: {" + limit + "},")) {
      scan(bench, within);
      scan(bench, within);
      assertThatThrownBy(() -> scan(bench, beyond)).hasMessageContaining("errorLimit");
    }
  }

  @Test
  void onErrorFailFailsTheStatementWithoutTheValue() throws Exception {
    String rules =
        steps(step("dx_aviator", "`column`: `id`, `code`: `long(email)`, `onError`: `fail`"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      assertThatThrownBy(() -> bench.row(customer()))
          .hasMessageContaining("dx_aviator(id)")
          .hasMessageNotContaining("ann")
          .hasNoCause();
    }
  }

  @Test
  void aResultThatLostDirtyRowsWarnsOnRequest() throws Exception {
    try (Bench quiet = bench("");
        Bench warning = bench("`dirtyLog`: {`warn`: true},")) {
      assertThat((Object) scan(quiet, "d").warning()).isNull();
      assertThat((Object) scan(warning, "kf").warning()).isNull();
      assertThat(scan(warning, "dkd").warning().getMessage()).contains("2 dirty rows");
    }
  }

  @Test
  @Timeout(60)
  void aStatementThatWaitsForItsSpeedCapCanBeStopped() throws Exception {
    try (Bench bench = bench("`speed`: {`byte`: 1},")) {
      Execution execution = bench.accounting.begin();
      SQLException reason = new SQLException("cancelled");
      new Thread(() -> execution.stop(reason)).start();
      assertThatThrownBy(() -> execution.pace(100_000)).isSameAs(reason);
    }
  }

  @Test
  @Timeout(60)
  void countsReachTheAccountingTheSummaryAndJmx() throws Exception {
    List<String> lines = new ArrayList<>();
    Logger logger = Logger.getLogger("io.dxtransform");
    logger.setLevel(Level.FINE);
    logger.setFilter(record -> !lines.add(record.getLevel() + " " + record.getMessage()));
    try (Bench bench = bench("")) {
      scan(bench, "kkkkf".repeat(1000) + "dd");
      RowAccounting accounting = bench.accounting;
      assertThat(
              List.of(
                  accounting.rowsIn(),
                  accounting.rowsOut(),
                  accounting.rowsFiltered(),
                  accounting.rowsDirty()))
          .containsExactly(5002L, 4000L, 1000L, 2L);
    } finally {
      logger.setFilter(null);
      logger.setLevel(null);
    }
    assertThat(lines)
        .singleElement()
        .asString()
        .startsWith("FINE Connection closed.")
        .contains("dx_replace(phone): 4002 in, 4000 out, 0 filtered, 2 dirty")
        .doesNotContain("hunter2");
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name =
        new ObjectName(
            "io.dxtransform:type=Step,table=\"public.customers\",step=1,rules="
                + ObjectName.quote(folder.resolve("rules.json").toString()));
    while (!server.isRegistered(name)) {
      Thread.sleep(10);
    }
    assertThat(server.getAttribute(name, "RowsIn")).isEqualTo(4002L);
    assertThat((Long) server.getAttribute(name, "TimeNanos")).isPositive();
  }

  @Test
  void rulesWithoutScriptsNeedNoScriptEngine() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!entry.matches(".*(groovy|aviator|rhino)[^/\\\\]*\\.jar")) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    String rules = steps(FILTER, PHONE, EMAIL.replace("hunter2", "${env.PATH}${user}"));
    try (URLClassLoader bare =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> type = bare.loadClass(Bench.class.getName());
      var constructor = type.getDeclaredConstructor(Path.class, String.class, String.class);
      var row = type.getDeclaredMethod("row", String[].class);
      constructor.setAccessible(true);
      row.setAccessible(true);
      assertThat(row.invoke(constructor.newInstance(folder, CUSTOMERS, rules), (Object) customer()))
          .asString()
          .contains("138*5678");
    }
  }
}
