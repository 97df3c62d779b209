package io.dxtransform.itests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.ChildJvm.Result;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code java -jar}, against each kind of database. */
class CommandLineTest {
  private static final String CUSTOMERS =
      """
      create table customers (id int primary key, c1 varchar(20), full_name varchar(20));
      insert into customers values (1, '13812345678', '张伟');
      """;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "MARIADB_CONNECTOR_J", "SQLITE"})
  void scanCheckAndQueryLeadToMaskedRows(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.script(CUSTOMERS);
      Path rules = Project.scratch().resolve("rules.json");
      run(db, "scan", "--output=" + rules).lines();
      assertThat(run(db, "check", "--config=" + rules).lines()).anyMatch(s -> s.contains("c1"));
      assertThat(run(db, "scan", "--config=" + rules).lines()).isEmpty();
      assertThat(
              run(db, "query", "--config=" + rules, "--format=csv", "select * from customers")
                  .lines())
          .containsExactly("id,c1,full_name", "1,138****5678,张*");
    }
  }

  @Test
  void aDraftGivesAPartitionNoRuleOfItsOwn() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.script(
          """
          create table calls (phone text) partition by hash (phone);
          create table calls_0 partition of calls for values with (modulus 1, remainder 0);
          """);
      assertThat(run(db, "scan").out()).contains("\"public.calls\"").doesNotContain("calls_0");
    }
  }

  @Test
  void aTableThatCannotBeReadFailsTheScanAndShowsNothing() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.script(CUSTOMERS + "create table staff (phone text, c2 text)");
      Database reader = db.newUser("customers");
      Result scan = run(reader, "scan");
      assertThat(scan.status()).isOne();
      assertThat(scan.out())
          .contains("\"public.customers\"", "\"public.staff\"")
          .doesNotContain("c2");
      assertThat(scan.err()).containsSubsequence("warning", "staff", "42501");

      String rules = "--config=" + Project.write("rules.json", scan.out());
      assertThat(run(reader, "scan", rules).err())
          .contains("1 table could not be read")
          .doesNotContain("miss none");
      assertThat(run(reader, "scan", rules, "--ignore=staff.*").lines()).isEmpty();
      db.execute("alter table customers enable row level security");
      assertThat(run(reader, "scan", "--ignore=staff.*").err())
          .contains("row security", "1 table could not be read");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void aResultLargerThanTheHeapStreams(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.script(
          """
          create table digits (d int);
          insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
          create table customers as select '13812345678' as phone, 'a' as email,
            repeat('x', 500) as note from digits a, digits b, digits c, digits d, digits e;
          """);
      String rules = "--config=" + Project.file("conf/sample.json");
      assertThat(run(db, "query", rules, "select phone, note from customers").lines())
          .hasSize(100_002)
          .last()
          .asString()
          .startsWith("138****5678 | xxx");
    }
  }

  static Result run(Database db, String... arguments) throws SQLException {
    List<String> line = new ArrayList<>(List.of(arguments));
    line.add("--url=" + db.bareUrl());
    ChildJvm jvm = ChildJvm.current().options("-Xmx40m", "-XX:TieredStopAtLevel=1");
    if (db.engine() != Engine.SQLITE) {
      line.add("--user=" + db.user());
      jvm.env("DXTRANSFORM_PASSWORD", Database.PASSWORD);
    }
    if (db.engine() != Engine.POSTGRES) {
      line.add("--driver=" + Project.locationOf(DriverManager.getDriver(db.url()).getClass()));
    }
    return jvm.command(line.toArray(String[]::new));
  }
}
