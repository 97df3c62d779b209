package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.core.transport.transformer.GroovyTransformerStaticUtil;
import com.alibaba.fastjson2.JSON;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.Run;
import io.dxtransform.step.SourceCells;
import io.dxtransform.table.FieldType;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @TempDir Path folder;

  private static String script(String language, String code, String more) {
    String text = JSON.toJSONString(code).replace("`", "\\u0060");
    return step("dx_" + language, "`code`: " + text + ", " + (more == null ? "" : more));
  }

  private Bench bench(String language, String code, String more) throws Exception {
    return new Bench(folder, CUSTOMERS, steps(script(language, code, more)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          groovy | Column c = record.getColumn(2); String s = c.asString(); record.setColumn(2, new StringColumn(s.substring(0, 3))); return record; | phone | 138
          groovy | String p = ""; int n = 5; while (n > 0) { p += "12"; n -= 2 }; record.setColumn(1, new StringColumn(p)); return record; | name | 121212
          groovy | def i = 3; record.setColumn(i, new StringColumn(md5('a'))); record | email | 0cc175b9c0f1b6a831c399e269772661
          groovy | record.setColumn('NAME', new StringColumn("${vars.user}/${record.getColumn(0).name}")); record | name | bi/id
          groovy | import java.text.*; record.setColumn(1, new StringColumn(new SimpleDateFormat('yy').format(record.getColumn(6).asDate()))); record | name | 90
          groovy | record.setColumn(1, new StringColumn((record.getColumn(6).asDate() + 1).format('MMdd'))); record | name | 0518
          groovy | record.setColumn(1, new StringColumn(groovy.json.JsonOutput.toJson(new groovy.json.JsonSlurper().parseText('[1, 2]').collect { it + 1 }))); record | name | [2,3]
          groovy | record.setColumn(5, new DoubleColumn(record.getColumn(5).asBigDecimal() / 7)); record | balance | 176.36
          groovy | record.setColumn(1, null); record | name |
          javascript | record.setColumn(2, new StringColumn(record.getColumn(2).asString().replace(/\\d{4}$/, '*'))); return record | phone | 1381234*
          javascript | record.setColumn('id', new LongColumn(record.getColumn('id').asLong() * 2)); return record | id | 14
          javascript | record.setColumn(5, new DoubleColumn(record.getColumn(5).asDouble() / 2)); return record | balance | 617.25
          javascript | record.setColumn(1, new StringColumn(`${vars.user}:${sha1('a').slice(0, 4)}`)); return record | name | bi:86f7
          javascript | record.setColumn(6, new DateColumn(new Date(2020, 1, 3))); return record | born | 2020-02-03
          javascript | record.setColumn(1, new StringColumn(null)); return record | name |
          javascript | record.setColumn(0, new LongColumn(null)); return record | id |
          """)
  void aScriptChangesOnlyTheColumnThatItsTextShows(
      String language, String code, String column, String value) throws Exception {
    try (Bench bench = bench(language, code, "")) {
      assertThat(bench.row(customer())).as("%s", bench.logged()).containsEntry(column, value);
      assertThat(bench.changed()).containsExactly(column);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          phone | s.overlay(phone, '****', 3, 7) | 138****5678
          name | s.join(NAME, '/', vars.user, '/', id) | Ann Lee/bi/7
          name | s.leftPad(s.left(name, 1), 3, '*') | **A
          name | #`name` + '#{id}' | Ann Lee#{id}
          balance | balance * 0.1 + 0.2 | 123.65
          name | str(12345678901234567890123456789012345678.91 + balance) | 12345678901234567890123456789012346913.41
          born | util.dateAdd(born, 1, 'month') | 1990-06-17
          id | let n = 0; for i in range(0, 4) { n = n + id; } return n; | 28
          id | let n = 0; for i, x in seq.list(5, 6) { n = n + i * x; } n | 6
          id | fn twice(x) { x * 2 } twice(id) | 14
          id | reduce(map(seq.list(1, 2), lambda(x) -> x * id end), +, 0) | 21
          name | if (id > 5) { return email; } else { return phone; } | ann@example.com
          name | let name = s.left(name, 1); name | A
          name | name = name + '!'; name | Ann Lee!
          name | let f = lambda(name) -> name + '!' end; f(name) | Ann Lee!
          name | nil |
          """)
  void anAviatorStepSetsItsColumn(String column, String code, String value) throws Exception {
    try (Bench bench = bench("aviator", code, "`column`: `" + column + "`")) {
      assertThat(bench.row(customer())).as("%s", bench.logged()).containsEntry(column, value);
      assertThat(bench.changed()).containsExactly(column);
    }
  }

  @Test
  void anAviatorStepReadsOnlyItsVariablesAndDropsByThem() throws Exception {
    String drop = step("dx_aviator", "`dropIf`: `status == 'gone' || name == vars.user`");
    try (Bench bench = new Bench(folder, CUSTOMERS, steps(drop))) {
      assertThat(bench.inputs("phone")).containsExactly("id", "name", "status");
      assertThat(bench.row(customer("status", null))).isNotNull();
      assertThat(bench.row(customer("status", "gone"))).isNull();
      assertThat(bench.row(customer("name", "bi"))).isNull();
      assertThat(bench.accounting.rowsFiltered()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"groovy", "javascript"})
  void aScriptThatSetsTextOnSomeRowsMakesANumberText(String language) throws Exception {
    String code =
        "if (record.getColumn(0).asLong() > 5) { record.setColumn(5, new StringColumn('***')) }\n"
            + "return record";
    try (Bench bench = bench(language, code, "")) {
      assertThat(bench.field("balance").type()).isEqualTo(FieldType.text(FieldType.UNLIMITED));
      assertThat(bench.row(customer())).containsEntry("balance", "***");
      try (Run run = bench.start(bench.program(), bench.accounting.begin(), customer("id", "1"))) {
        assertThat(run.accept()).isTrue();
        assertThat(run.written(5)).isInstanceOf(StringColumn.class);
        assertThat(run.written(5).asString()).isEqualTo("1234.50");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          groovy | for (int i = 1; i < 3; i++) record.setColumn(i, new StringColumn('x')); record
          groovy | int i = 1; i += 1; record.setColumn(i, new StringColumn('x')); record
          groovy | def r = record; r.setColumn(2, new StringColumn('x')); r
          groovy | record.with { setColumn(2, new StringColumn('x')) }; record
          groovy | def r = new com.alibaba.datax.core.transport.record.DefaultRecord(); 7.times { r.addColumn(it == 2 ? new StringColumn('x') : record.getColumn(it)) }; r
          javascript | [record].forEach(r => r.setColumn(2, new StringColumn('x'))); return record
          javascript | arguments[0].setColumn(2, new StringColumn('x')); return record
          """)
  void aScriptThatCannotBeFollowedMayChangeEveryColumn(String language, String code)
      throws Exception {
    try (Bench bench = bench(language, code, "")) {
      assertThat(bench.changed()).hasSize(7);
      assertThat(bench.row(customer())).containsEntry("phone", "x").containsEntry("id", "7");
    }
  }

  @Test
  void bytesThatAScriptChangesInPlaceAreWritten() throws Exception {
    String wipe = script("groovy", "record.getColumn(1).asBytes()[0] = 42; record", "");
    try (Bench bench = new Bench(folder, "id bigint, v bytea", steps(wipe))) {
      assertThat(bench.outcome("abc")).isEqualTo("*bc");
    }
  }

  @Test
  void addedColumnsAreSetByAppendingOrByNameAndLaterStepsSeeThem() throws Exception {
    String rules =
        steps(
            script(
                "groovy",
                "record.addColumn(record.getColumn(1)); record.setColumn('n', new LongColumn(3))\n"
                    + "record",
                "`adds`: {`copy`: `varchar`, `unset`: `date`, `n`: `decimal(5,1)`}"),
            step("dx_substr", "`columnIndex`: 7, `paras`: [0, 3]"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      assertThat(bench.row(customer()))
          .containsEntry("name", "Ann Lee")
          .containsEntry("copy", "Ann")
          .containsEntry("unset", null)
          .containsEntry("n", "3.0");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          groovy | record.getColumn(2); record | `reads`: [`name`] | read "phone"
          groovy | try { record.setColumn(3, null) } catch (Throwable t) {}; record | `writes`: [] | wrote "email"
          groovy | record.getColumn('pho' + 'en'); record | | unknown column "phoen"
          groovy | record.getColumn(record.getColumn(2).asString()); record | | made from the row
          groovy | record.setColumn(3 + 4, null); record | | "adds"
          javascript | try { record.getColumn(2) } catch (e) {} return record | `reads`: [0] | read "phone"
          """)
  void aStepThatStraysFailsTheStatement(String language, String code, String more, String message)
      throws Exception {
    try (Bench bench = bench(language, code, more)) {
      assertThatThrownBy(() -> bench.row(customer()))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining(message)
          .hasMessageNotContaining("13812345678");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          groovy | def x = 1¶throw new Exception(record.getColumn(2).asString()) | | java.lang.Exception at line 2
          groovy | assert record.getColumn(2).asString() == ''; record | | AssertionError at line 1
          groovy | return record.getColumn(2).asString() | | CastException
          groovy | def f; f = { f() }; f() | | StackOverflowError
          groovy | record.setColumn(6, record.getColumn(3)); record | | born
          groovy | record.setColumn(5, record.getColumn(2)); record | | out of the type's range
          javascript | var x = 1¶throw record.getColumn(2).asString() | | at line 2
          javascript | var x = 1¶record.getColumn(3).asLong() | | not a finite number at line 2
          javascript | record.getColumn(2) | | neither a record nor null
          aviator | let x = 1;¶long(email) | `column`: `id` | at line 2
          aviator | email | `column`: `id` | not a finite number
          aviator | s.left(id, 1) | `column`: `name` | s.left does not take
          aviator | seq.list(phone) | `column`: `name` | no column holds
          """)
  void aScriptThatFailsMakesTheRowDirtyAndShowsNoValue(
      String language, String code, String more, String cause) throws Exception {
    try (Bench bench = bench(language, code.replace('¶', '\n'), more)) {
      assertThat(bench.row(customer())).isNull();
      assertThat(bench.logged())
          .singleElement()
          .asString()
          .contains(cause)
          .doesNotContain("13812345678", "ann@");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          groovy | def a = 1¶def b = )¶record | | line 2 of the script
          groovy | def a = 1¶¶new Strnig() | | line 3 of the script: unable to resolve class
          groovy | def a = 1¶return recrod | | line 2 of the script: unknown variable or class "recrod"
          groovy | record.getColumn('phne'); record | | nearest valid name is "phone"
          groovy | record.addColumn(null); record | | "adds"
          groovy | record | `adds`: {`NAME`: `text`} | already
          groovy | record | `types`: {`id`: `varchr`} | nearest valid name is "varchar"
          groovy | record.setColumn(1, null); null | `column`: `name`, `onError`: `null` | cannot drop
          javascript | var a = 1¶var b = )¶return record | | line 2 of the script
          aviator | let a = 1;¶a + * 2 | `column`: `id` | line 2 of the script
          aviator | stauts == 'x' | `column`: `id` | nearest valid name is "status"
          aviator | if (id > 1) { return stauts; } | `column`: `id` | nearest valid name is "status"
          aviator | vars.usr | `column`: `name` | nearest valid name is "user"
          aviator | s.overlai(name) | `column`: `name` | nearest valid name is "s.overlay"
          aviator | if (id > 1) { s.overlai(name) } | `column`: `name` | nearest valid name is "s.overlay"
          aviator | name | | needs a "column"
          """)
  void aFaultyScriptFailsTheConnect(String language, String code, String more, String cause) {
    assertThatThrownBy(() -> bench(language, code.replace('¶', '\n'), more))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          groovy | record.getColumn(0); while (true) {} |
          groovy | record.getColumn(0); for (;;) { try { do {} while (true) } catch (Throwable t) {} } |
          groovy | record.getColumn(0); 1L.upto(Long.MAX_VALUE) { } |
          javascript | record.getColumn(0); while (true) { try { for (;;) {} } catch (e) {} } |
          aviator | let n = id; while (true) { n = n + 1; } | `column`: `id`
          aviator | for i in range(id, 9223372036854775807) { } | `column`: `id`
          """)
  void stoppingTheStatementEndsALoop(String language, String code, String more) throws Exception {
    try (Bench bench = bench(language, code, more)) {
      Execution execution = bench.accounting.begin();
      SQLException reason = new SQLException("cancelled");
      SourceCells cells =
          field -> {
            new Thread(() -> execution.stop(reason)).start();
            return new LongColumn(1);
          };
      try (Run run = bench.program().start(execution, cells)) {
        assertThatThrownBy(run::accept).isSameAs(reason);
      }
      assertThat(bench.logged()).isEmpty();
    }
  }

  @Test
  void scriptsGiveEachThreadItsOwnRowsAnswer() throws Exception {
    String append = "record.setColumn(1, new StringColumn(record.getColumn(1).asString() + 'x'));";
    String rules =
        steps(
            script("groovy", append + "return record", ""),
            script("javascript", append + "return record", ""),
            script(
                "aviator",
                "let v = name; for i in range(0, 2) { v = v + id; } v",
                "`field`: `name`"),
            step("dx_digest", "`column`: `name`, `paras`: [`md5`, `toLowerCase`]"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      List<Callable<Boolean>> tasks = new ArrayList<>();
      for (int i = 0; i < 2000; i++) {
        String id = Integer.toString(i);
        String expected = GroovyTransformerStaticUtil.md5(id + "xx" + id + id);
        tasks.add(() -> bench.row(customer("id", id, "name", id)).get("name").equals(expected));
      }
      ExecutorService threads = Executors.newFixedThreadPool(8);
      for (Future<Boolean> right : threads.invokeAll(tasks)) {
        assertThat(right.get()).isTrue();
      }
      threads.shutdown();
      assertThat(bench.accounting.rowsOut()).isEqualTo(2000);
    }
  }

  @Test
  void anEditedScriptIsSeenAndTheOldOnesLoaderIsFreed() throws Exception {
    String key = "dxtransform.test.loaders";
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    Consumer<ClassLoader> watcher = loader -> loaders.add(new WeakReference<>(loader));
    System.getProperties().put(key, watcher);
    String rules = steps(step("dx_groovy", "`codeFile`: `edited.groovy`"));
    try {
      for (int i = 0; i < 30; i++) {
        Files.writeString(
            folder.resolve("edited.groovy"),
            "\uFEFFSystem.properties.get('%s').accept(getClass().classLoader)\r\n".formatted(key)
                + "[%d].each { record.setColumn(0, new LongColumn(it)) }\r\nrecord".formatted(i));
        try (Bench bench = new Bench(folder, CUSTOMERS, rules + " ".repeat(i / 2))) {
          assertThat(bench.row(customer())).containsEntry("id", Integer.toString(i));
        }
      }
    } finally {
      System.getProperties().remove(key);
    }
    System.gc();
    assertThat(loaders).hasSize(30).filteredOn(loader -> loader.get() != null).hasSizeLessThan(4);
  }
}
