package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The calls of Metabase's query processor, and statements of the shapes that it sends. */
@ExtendWith(Crm.Dropped.class)
class MetabaseReplayTest {
  private static final String REMARK = "-- Metabase:: userID: 1 queryType: MBQL queryHash: 0f3a\n";

  private static Replay.Client question(Object... parameters) {
    return (connection, sql) -> {
      String text = REMARK + sql;
      try (PreparedStatement statement =
          connection.prepareStatement(
              text,
              ResultSet.TYPE_FORWARD_ONLY,
              ResultSet.CONCUR_READ_ONLY,
              ResultSet.CLOSE_CURSORS_AT_COMMIT)) {
        statement.setFetchDirection(ResultSet.FETCH_FORWARD);
        statement.setFetchSize(500);
        statement.setMaxRows(2000);
        assertThat(statement.getParameterMetaData().getParameterCount())
            .isEqualTo(parameters.length);
        for (int i = 0; i < parameters.length; i++) {
          statement.setObject(i + 1, parameters[i]);
        }
        List<String> cells = cells(statement.executeQuery());
        statement.cancel();
        return cells;
      }
    };
  }

  private static List<String> cells(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> cells = new ArrayList<>();
    while (result.next()) {
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Object value =
            switch (columns.getColumnType(i)) {
              case Types.TIMESTAMP -> result.getObject(i, LocalDateTime.class);
              case Types.DATE -> result.getObject(i, LocalDate.class);
              default -> result.getObject(i);
            };
        cells.add(columns.getColumnLabel(i) + "=" + value);
      }
    }
    return cells;
  }

  private static String qualified(String sql) {
    return sql.replaceAll("@(\\w+)", "@.\"$1\"").replace("@", "\"{schema}\".\"customers\"");
  }

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void questionsGetTheCopysAnswers(Engine engine, Masking masking) throws SQLException {
    try (Replay replay = new Replay(engine, masking)) {
      replay.masked().setReadOnly(true);
      replay.masked().setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
      replay.givesTheCopysAnswer(
          question(),
          qualified(
              "SELECT @id AS \"id\", @phone AS \"phone\", @born AS \"born\", @seen AS \"seen\" FROM @ ORDER BY @id ASC LIMIT 2000"),
          qualified(
              "SELECT @phone AS \"phone\", COUNT(*) AS \"count\" FROM @ GROUP BY @phone ORDER BY @phone ASC"),
          qualified(
              """
              SELECT "source"."substring1" AS "substring1"
              FROM (SELECT @id AS "id", SUBSTRING(@phone, 1, 1234) AS "substring1" FROM @) AS "source"
              ORDER BY "source"."id" LIMIT 10000"""),
          """
          SELECT "customers__via__customer_id"."phone" AS "phone", SUM("{schema}"."orders"."amount") AS "sum"
          FROM "{schema}"."orders" LEFT JOIN "{schema}"."customers" AS "customers__via__customer_id"
          ON "{schema}"."orders"."customer_id" = "customers__via__customer_id"."id"
          GROUP BY "customers__via__customer_id"."phone" ORDER BY "sum" DESC""");
      replay.givesTheCopysAnswer(
          question(LocalDateTime.of(2005, 1, 1, 0, 0), "131*%"),
          qualified(
              "SELECT @id, @seen AS \"seen?\" FROM @ WHERE (@seen >= ?) AND (LOWER(@phone) LIKE ?) ORDER BY @id"));
    }
  }

  @ParameterizedTest
  @EnumSource(Masking.class)
  void syncAndTimeSeriesWorkOnPostgres(Masking masking) throws SQLException {
    try (Replay replay = new Replay(Engine.POSTGRES, masking)) {
      replay.passes("SET SESSION TIMEZONE TO 'UTC'");
      replay.masked().setAutoCommit(false);
      replay.givesTheCopysAnswer(
          question(),
          """
          select t.schemaname as schema, t.tablename as table, t.hasindexes as "pk?",
            pg_catalog.has_table_privilege(current_user, t.tablename, 'SELECT') as select
          from pg_catalog.pg_tables t where t.schemaname = 'public' order by 2""",
          """
          SELECT "n"."nspname" AS "schema", "c"."relname" AS "name", "stat"."n_live_tup" >= 0 AS "estimated"
          FROM "pg_catalog"."pg_class" AS "c"
          INNER JOIN "pg_catalog"."pg_namespace" AS "n" ON "c"."relnamespace" = "n"."oid"
          LEFT JOIN "pg_stat_user_tables" AS "stat"
            ON ("n"."nspname" = "stat"."schemaname") AND ("c"."relname" = "stat"."relname")
          WHERE "n"."nspname" = 'public' AND c.relkind in ('r', 'p', 'v', 'f', 'm') ORDER BY "name" ASC""",
          qualified(
              "SELECT CAST(DATE_TRUNC('year', @seen) AS date) AS \"seen\", COUNT(DISTINCT @pin) FROM @ GROUP BY CAST(DATE_TRUNC('year', @seen) AS date) ORDER BY 1"));
      assertThat(
              Rows.of(
                  replay.masked(),
                  "SELECT TRUE AS \"_\" FROM \"public\".\"customers\" WHERE 1 <> 1 LIMIT 0"))
          .isEmpty();
    }
  }
}
