package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.gateway.RunningGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The real DataX, on Java 8. */
@ExtendWith(Crm.Dropped.class)
class DataXTest {
  private static final String ALL = "select " + DataX.COLUMNS + " from customers order by id";
  private static final String SPLIT = "\"splitPk\": \"id\"";

  static Stream<Arguments> readers() {
    return Stream.of(
        Arguments.of("postgresqlreader", Engine.POSTGRES),
        Arguments.of("mysqlreader", Engine.MARIADB_CONNECTOR_J),
        Arguments.of("rdbmsreader", Engine.POSTGRES),
        Arguments.of("rdbmsreader", Engine.MARIADB));
  }

  private static String url(Database db, Path rules) {
    return "jdbc:dxtransform:config=" + rules + ";" + db.bareUrl();
  }

  @ParameterizedTest
  @MethodSource("readers")
  void oneChannelExtractsTheCopy(String reader, Engine engine) throws Exception {
    try (DataX datax = new DataX(reader)) {
      Crm crm = Crm.on(engine);
      String parameters =
          DataX.table(
              url(crm.raw(), Masking.BUILT_IN.rules(crm.raw())),
              "\"mandatoryEncoding\": \"UTF-8\"");
      // Under mandatoryEncoding, DataX reads text as bytes and turns NULL into empty text.
      assertThat(datax.extract(datax.job(crm.raw(), parameters, 1, "")))
          .isEqualTo(crm.expected(ALL.replace("phone", "coalesce(phone, '')")));
    }
  }

  @ParameterizedTest
  @EnumSource(Masking.class)
  void theUnmodifiedPostgresReaderExtractsTheCopyThroughTheGateway(Masking masking)
      throws Exception {
    try (DataX datax = new DataX("postgresqlreader");
        RunningGateway gateway = Crm.on(Engine.POSTGRES).gateway(masking)) {
      datax.removeOurJar();
      String where = "phone like '13_****001%' or city = 'Oslo'";
      String parameters =
          DataX.table(gateway.url(), SPLIT, "\"fetchSize\": 10", "\"where\": \"" + where + "\"");
      assertThat(datax.extract(datax.job("ann", RunningGateway.PASSWORD, parameters, 4, "")))
          .isNotEmpty()
          .isEqualTo(
              Crm.on(Engine.POSTGRES)
                  .expected(ALL.replace("order by", "where " + where + " order by")));
    }
  }

  @ParameterizedTest
  @EnumSource(Masking.class)
  void theUnmodifiedMysqlReaderExtractsTheCopyThroughTheGateway(Masking masking) throws Exception {
    try (DataX datax = new DataX("mysqlreader");
        RunningGateway gateway = Crm.on(Engine.MARIADB_CONNECTOR_J).gateway(masking)) {
      datax.removeOurJar();
      String where = "phone like '13_****001%' or city = 'Oslo'";
      String url = gateway.url() + "?allowPublicKeyRetrieval=true";
      String parameters = DataX.table(url, SPLIT, "\"where\": \"" + where + "\"");
      assertThat(datax.extract(datax.job("ann", RunningGateway.PASSWORD, parameters, 4, "")))
          .isNotEmpty()
          .isEqualTo(
              Crm.on(Engine.MARIADB_CONNECTOR_J)
                  .expected(ALL.replace("order by", "where " + where + " order by")));
    }
  }

  @ParameterizedTest
  @MethodSource("readers")
  void fourChannelsShareTheRowsOfAWhereOnAMaskedColumn(String reader, Engine engine)
      throws Exception {
    try (DataX datax = new DataX(reader)) {
      Crm crm = Crm.on(engine);
      String where = "phone like '13_****001%' or city = 'Oslo'";
      String parameters =
          DataX.table(
              url(crm.raw(), Masking.BUILT_IN.rules(crm.raw())),
              SPLIT,
              "\"where\": \"" + where + "\"");
      assertThat(datax.extract(datax.job(crm.raw(), parameters, 4, "")))
          .isEqualTo(crm.expected(ALL.replace("order", "where " + where + " order")));
    }
  }

  @ParameterizedTest
  @MethodSource("readers")
  void aQueryRunsWithGroovyInBothChains(String reader, Engine engine) throws Exception {
    try (DataX datax = new DataX(reader)) {
      Crm crm = Crm.on(engine);
      String sql =
          "select o.id, %s, lower(c.phone), c.pin, o.amount from orders o join customers c on c.id = o.customer_id order by 1";
      String steps =
          """
          {"name": "dx_groovy", "parameter": {"code":
            "record.setColumn(1, new StringColumn(record.getColumn(1).asString() + '!')); return record;"}}
          """;
      String parameters =
          DataX.query(url(crm.raw(), Masking.GROOVY.rules(crm.raw())), sql.formatted("c.name"));
      assertThat(datax.extract(datax.job(crm.raw(), parameters, 1, steps)))
          .isEqualTo(crm.expected(sql.formatted("concat(c.name, '!')")));
    }
  }

  @ParameterizedTest
  @MethodSource("readers")
  void aSliceReadsOnlyItsRangeOfATableLargerThanMaxMemory(String reader, Engine engine)
      throws Exception {
    int size = 40_000;
    try (DataX datax = new DataX(reader);
        Crm crm = Crm.create(engine, size)) {
      Path rules = Masking.GROOVY.rules(crm.raw(), "\"maxMemory\": 262144");
      String parameters =
          DataX.table(url(crm.raw(), rules), SPLIT, "\"where\": \"city <> 'Rome'\"");
      if (engine == Engine.POSTGRES) {
        // Without statistics, the planner may read the whole table for a range.
        crm.raw().execute("analyze customers");
      } else {
        crm.raw().execute("set global userstat = 1");
      }
      long before = rowsRead(crm.raw());
      List<String> rows = datax.extract(datax.job(crm.raw(), parameters, 4, ""));

      // One pass finds the bounds and the 20 slices make another. Whole scans would make 21.
      assertThat(rowsRead(crm.raw()) - before).isBetween(1L * size, 3L * size);
      assertThat(rows).isEqualTo(crm.expected(ALL));
    }
  }

  /** The server's own count of the rows that it has read from the table. */
  private static long rowsRead(Database db) throws SQLException, InterruptedException {
    try (Connection connection = db.connect()) {
      if (db.engine().isMySqlFamily()) {
        String count =
            "select coalesce(sum(rows_read), 0) from information_schema.table_statistics where table_schema = database() and table_name = 'customers'";
        return Long.parseLong(Rows.of(connection, count).get(0));
      }
      // A session adds its counts as it ends.
      String sessions = "select pid from pg_stat_activity where datname = current_database()";
      for (int tries = 0; tries < 100 && Rows.of(connection, sessions).size() > 1; tries++) {
        Thread.sleep(100);
      }
      String count =
          "select seq_tup_read + idx_tup_fetch from pg_stat_user_tables where relname = 'customers'";
      return Long.parseLong(Rows.of(connection, count).get(0));
    }
  }

  @Test
  void tooManyDirtyRowsFailTheJob() throws Exception {
    try (DataX datax = new DataX("postgresqlreader")) {
      Database db = Crm.on(Engine.POSTGRES).raw();
      Path rules = Masking.BUILT_IN.rules(db, "\"errorLimit\": {\"record\": 2}");
      ChildJvm.Result run = datax.start(datax.job(db, DataX.table(url(db, rules)), 1, ""));
      assertThat(run.status()).isNotZero();
      assertThat(run.out()).contains("SQLException").contains("errorLimit");
    }
  }

  @Test
  void aJobWithItsTransformerJarGivesTheSameRowsAsARulesFile() throws Exception {
    try (DataX datax = new DataX("postgresqlreader")) {
      datax.installTransformer(
          "reverse",
          "Reverse",
          """
          import com.alibaba.datax.common.element.Record;
          import com.alibaba.datax.common.element.StringColumn;
          import com.alibaba.datax.transformer.Transformer;
          import org.apache.commons.lang3.StringUtils;

          public class Reverse extends Transformer {
            @Override
            public Record evaluate(Record record, Object... paras) {
              int index = (Integer) paras[0];
              String text = StringUtils.reverse(record.getColumn(index).asString());
              record.setColumn(index, new StringColumn(text + paras[1]));
              return record;
            }
          }
          """);
      String steps =
          """
          {"name": "reverse", "parameter": {"columnIndex": 1, "paras": ["#"]}},
          {"name": "dx_replace", "parameter": {"columnIndex": 2, "paras": ["3", "4", "****"]}},
          {"name": "dx_filter", "parameter": {"columnIndex": 0, "paras": [">", "500"]}},
          {"name": "dx_groovy", "parameter": {"code":
            "record.setColumn(3, new StringColumn(md5(record.getColumn(3).asString()))); return record;"}}
          """;
      Database db = Crm.on(Engine.POSTGRES).raw();
      Path job = datax.job(db, DataX.table(db.bareUrl()), 1, steps);
      List<String> byDataX = datax.extract(job);
      assertThat(byDataX)
          .hasSize(495)
          .first()
          .asString()
          .startsWith("1|1 户客#|131****0001|b8c37e33");

      try (Connection connection =
          DriverManager.getConnection(
              "jdbc:dxtransform:config="
                  + job
                  + ";dirtyLog="
                  + Project.scratch().resolve("dirty.jsonl"))) {
        assertThat(Rows.of(connection, ALL)).isEqualTo(byDataX);
      }
      // Inside DataX, where its own classes of the same names are loaded too.
      assertThat(datax.extract(datax.job(db, DataX.table(url(db, job), SPLIT), 4, "")))
          .isEqualTo(byDataX);
    }
  }
}
