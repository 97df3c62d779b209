package io.dxtransform.itests.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What does not fit in maxMemory goes to a temporary file, and gives the same rows. */
class SpillingTest {
  private static final String SORT = "select phone, note from customers order by note";

  private static Database db;
  private static Connection inMemory;
  private static Connection spilling;
  private static Connection withLittleDisk;

  @BeforeAll
  static void connect() throws SQLException {
    db = Engine.POSTGRES.create();
    db.script(
        """
        create table customers as select i as id, '1387777' || lpad(i::text, 4, '0') as phone,
          case when i % 10 = 0 then 'deleted' else 'active' end as status,
          nullif(i % 700, 3) as friend, md5((i % 1100)::text) || case when i % 2 = 0 then 'é' else '北😀' end as note,
          round(i % 900 / 7.0, i % 3) as amount, (i * 1e10)::bigint as big, i % 2 = 0 as even, (i / 3.0)::real as ratio,
          i / 7.0::float8 as weight, (i % 800)::char(5) as code, date '2000-01-01' + i as born,
          time '00:00:00.000001' + i * interval '1 second' as alarm,
          timestamp '1960-01-01 00:00:00.654321' + i * interval '1 hour' as created,
          timestamptz '2024-01-01 00:00:00.123456Z' + i * interval '1 hour' as seen,
          md5(i::text)::uuid as token, decode(md5((i % 600)::text), 'hex') as secret
        from generate_series(1, 2000) i
        """);
    inMemory = Federated.connect(db, db, Federated.masking() + ", \"maxDisk\": 0");
    String small = Federated.masking() + ", \"maxMemory\": 50000";
    spilling = Federated.connect(db, db, small);
    withLittleDisk = Federated.connect(db, db, small + ", \"maxDisk\": 1000");
  }

  @AfterAll
  static void close() throws SQLException {
    inMemory.close();
    spilling.close();
    withLittleDisk.close();
    db.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select *, created - timestamp '2000-01-01 00:00:00' from customers order by friend desc",
        "select id from customers order by note, id limit 300 offset 200",
        "select amount, code, count(*), sum(weight), max(note) from customers group by rollup (amount, code)",
        "select secret, count(distinct note) from customers group by secret",
        "select even, count(distinct note), sum(distinct amount) from customers group by even",
        "select friend, string_agg(distinct note, ',' order by note) from customers group by friend",
        "select amount, code from customers union select friend, code from sales.customers",
        "select note from customers except all select note from sales.customers where id > 900",
        "select friend from customers intersect all select id % 500 from sales.customers",
        "select a.id, b.id from customers a full join sales.customers b on a.friend = b.id and a.id < 1500",
        "select a.id, b.id from customers a join sales.customers b on a.note = b.note and a.even = b.even",
        "select count(*) from customers a join sales.customers b on a.id < b.id where a.id < 400 and b.id < 400",
        "select id, friend in (select friend * 2 from sales.customers) from customers",
        "select id, (friend, note) not in (select friend, note from sales.customers where id > 900) from customers",
        "select id from customers where id < 50 and amount >= all (select amount / 20 from sales.customers)",
        "select id, (select max(o.note) from sales.customers o where o.code = c.code) from customers c",
        "select c.id, o.id from customers c, lateral (select id from sales.customers where id > c.id) o where c.id < 3",
        "select id, rank() over (order by friend), lag(note, 400) over (partition by even order by id),"
            + " sum(amount) over (order by id rows between 5 preceding and 3 following) from customers"
      })
  void spilledRowsAreTheSameUpToMaxDisk(String sql) throws SQLException {
    List<String> expected = Rows.of(inMemory, sql);
    List<String> spilled = Rows.of(spilling, sql);
    boolean ordered = sql.replaceAll("\\(.*\\)", "").contains("order by");
    assertThat(ordered ? spilled : spilled.stream().sorted().toList())
        .isNotEmpty()
        .isEqualTo(ordered ? expected : expected.stream().sorted().toList());
    Federated.assertState(withLittleDisk, sql, "54000", "raise maxDisk");
  }

  @Test
  void oneValueMustFitInMemory() {
    Federated.assertState(
        spilling, "select string_agg(note, ',') from customers", "54000", "raise maxMemory");
  }

  /** A file without a name cannot outlive its process, however that ends. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void theFileIsPrivateAndNamelessAndHoldsNoRawValue() throws Exception {
    try (Statement statement = spilling.createStatement();
        ResultSet rows = statement.executeQuery(SORT)) {
      assertThat(rows.next()).isTrue();
      assertThat(openFiles()).hasSize(1);
      Path file = openFiles().get(0);
      assertThat(Files.readSymbolicLink(file).toString()).endsWith("(deleted)");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
          .contains("138****0011")
          .doesNotContain("1387777", "138****0010");
    }
    assertThat(openFiles()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theFileIsClosedAfterSuccessErrorAndCancel() throws Exception {
    assertThat(Rows.of(spilling, SORT)).hasSize(1800);
    assertThat(openFiles()).isEmpty();
    Federated.assertState(
        spilling, "select 1 / (id - 1999) from customers order by note", "22012", "");
    assertThat(openFiles()).isEmpty();
    try (Statement statement = spilling.createStatement();
        ResultSet rows = statement.executeQuery(SORT)) {
      assertThat(rows.next()).isTrue();
      statement.cancel();
      assertThatThrownBy(rows::next).hasFieldOrPropertyWithValue("SQLState", "57014");
      assertThat(openFiles()).isEmpty();
    }
  }

  /** This JVM's descriptors of the driver's temporary files. */
  private static List<Path> openFiles() throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          if (Files.readSymbolicLink(descriptor)
              .toString()
              .matches(".*/dxtransform-[0-9a-f-]{36}.*")) {
            found.add(descriptor);
          }
        } catch (NoSuchFileException closedMeanwhile) {
          // It was another thread's.
        }
      }
    }
    return found;
  }
}
