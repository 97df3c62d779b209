package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The real Spark, in local mode. Only the profile {@code spark} builds this test. */
@ExtendWith(Crm.Dropped.class)
class SparkTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", Project.scratch().toString())
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static String prefix(Database db) {
    return db.engine().isMySqlFamily() ? "jdbc:mysql" : "jdbc:postgresql";
  }

  private static DataFrameReader masked(Crm crm, Masking masking) {
    Database db = crm.raw();
    return spark
        .read()
        .format("jdbc")
        .option("driver", "io.dxtransform.DxTransformDriver")
        .option("url", prefix(db) + "-dxtransform:" + db.url())
        .option("dx.config", masking.rules(crm.raw()).toString());
  }

  private static DataFrameReader copy(Crm crm) {
    String url = crm.copy().url();
    // Spark has no dialect for jdbc:mariadb:, so that driver is asked to take MySQL's prefix.
    return url.startsWith("jdbc:mariadb:")
        ? spark
            .read()
            .format("jdbc")
            .option("driver", "org.mariadb.jdbc.Driver")
            .option("url", url.replace("jdbc:mariadb:", "jdbc:mysql:") + "&permitMysqlScheme")
        : spark.read().format("jdbc").option("url", url);
  }

  private static Dataset<Row> partitioned(DataFrameReader reader) {
    return reader
        .option("dbtable", "customers")
        .option("partitionColumn", "id")
        .option("lowerBound", 1)
        .option("upperBound", 600)
        .option("numPartitions", 4)
        .option("fetchsize", 50)
        .load();
  }

  private static void same(Dataset<Row> actual, Dataset<Row> expected) {
    assertThat(actual.schema().simpleString()).isEqualTo(expected.schema().simpleString());
    assertThat(actual.collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected.collectAsList());
  }

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void aPartitionedReadGivesTheCopysRows(Engine engine, Masking masking) throws SQLException {
    Crm crm = Crm.on(engine);
    assertReadsTheCopy(crm, () -> masked(crm, masking));
  }

  @ParameterizedTest
  @EnumSource(Masking.class)
  void pgjdbcGivesTheCopysRowsThroughTheGateway(Masking masking) throws IOException, SQLException {
    Crm crm = Crm.on(Engine.POSTGRES);
    try (RunningGateway gateway = crm.gateway(masking)) {
      Map<String, String> login =
          Map.of("url", gateway.url(), "user", "ann", "password", RunningGateway.PASSWORD);
      assertReadsTheCopy(crm, () -> spark.read().format("jdbc").options(login));
    }
  }

  private static void assertReadsTheCopy(Crm crm, Supplier<DataFrameReader> reader) {
    Dataset<Row> masked = partitioned(reader.get());
    Dataset<Row> copy = partitioned(copy(crm));

    assertThat(masked.rdd().getNumPartitions()).isEqualTo(4);
    assertThat(masked.count()).isEqualTo(534);
    same(masked, copy);
    for (String filter :
        List.of(
            "phone = '131****0001'",
            "phone like '132*%' and balance > 100",
            "phone is null",
            "born >= date '1990-01-01' and city in ('北京', 'Oslo')")) {
      // The star marks a filter that Spark leaves to the source and does not check again.
      assertThat(masked.filter(filter).queryExecution().executedPlan().toString())
          .contains("PushedFilters: [*");
      same(masked.filter(filter), copy.filter(filter));
    }
    assertThat(masked.filter("phone = '13100370001'").count()).isZero();
    String query = "select phone, count(*) as n from customers group by phone";
    same(reader.get().option("query", query).load(), copy(crm).option("query", query).load());
  }

  @Test
  void uuidAndArrayColumnsArrive() throws SQLException {
    Crm crm = Crm.on(Engine.POSTGRES);
    Dataset<Row> devices = masked(crm, Masking.BUILT_IN).option("dbtable", "devices").load();
    assertThat(devices.schema().simpleString()).contains("token:string,tags:array<string>");
    same(devices, copy(crm).option("dbtable", "devices").load());
  }

  @Test
  void eachPrefixGetsTheDialectOfTheRealUrl() {
    for (String database : List.of("postgresql", "mysql", "mariadb")) {
      assertThat(JdbcDialects.get("jdbc:" + database + "-dxtransform:"))
          .isEqualTo(JdbcDialects.get("jdbc:" + database + ":"));
    }
    assertThat(JdbcDialects.get("jdbc:mysql-dxtransform:").quoteIdentifier("id")).isEqualTo("`id`");
    assertThat(JdbcDialects.get("jdbc:mariadb-dxtransform:").quoteIdentifier("id"))
        .isEqualTo("\"id\"");
  }
}
