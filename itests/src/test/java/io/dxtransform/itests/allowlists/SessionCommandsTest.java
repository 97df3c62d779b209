package io.dxtransform.itests.allowlists;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The forms of session commands. What must be refused is sent by a login without rights. */
class SessionCommandsTest {
  @Test
  void postgresRunsWhatClientsSend() throws SQLException {
    try (Database db = Engine.POSTGRES.create();
        Connection masked = masked(db, false)) {
      assertAll(
          masked,
          Outcome.RAN,
          """
          set application_name = 'read write'
          set session timezone to 'UTC'
          set time zone interval '+02:00' hour to minute
          set local time zone default
          reset time zone
          set "DateStyle" = ISO, MDY
          set intervalstyle = postgres
          set search_path = public, "$user"
          set schema 'public'
          set role postgres
          reset role
          set session authorization default
          set local session authorization default
          reset session authorization
          set statement_timeout = 0
          set enable_nestloop to off
          set extra_float_digits to 3
          set client_encoding = 'UTF8'
          set names 'utf8'
          reset client_encoding
          set client_min_messages to warning
          set row_security = off
          set xml option content
          set constraints all immediate
          set default_transaction_read_only = on
          set session characteristics as transaction isolation level read committed, read only
          set app.tenant = 7
          set local.tenant = 7
          set "request.jwt.claims" to '{}'
          reset app.tenant
          select set_config('app.tenant', '8', false)
          select pg_catalog.set_config('search_path', '', false)
          show all
          show transaction isolation level
          reset all
          discard all
          """);
    }
  }

  @Test
  void aCustomSettingLeavesTheTransactionFreeToChooseItsSnapshot() throws SQLException {
    try (Database db = Engine.POSTGRES.create();
        Connection exporter = db.connect();
        Connection masked = masked(db, false)) {
      exporter.setAutoCommit(false);
      String snapshot = Rows.of(exporter, "select pg_export_snapshot()").get(0);
      assertAll(
          masked,
          Outcome.RAN,
          """
          begin
          set local app.tenant = 7
          set transaction isolation level repeatable read, read only
          set transaction snapshot '%s'
          commit
          """
              .formatted(snapshot));
    }
  }

  @Test
  void postgresRefusesOtherFormsAndValues() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("alter database " + db.name() + " set session_preload_libraries = auto_explain");
      try (Connection masked = masked(db.newUser(), false)) {
        assertAll(
            masked,
            Outcome.REFUSED,
            """
            set session authorization postgres
            set local session authorization 'default'
            set session_authorization = postgres
            set transaction_read_only = off
            set transaction_read_only to default
            reset transaction_read_only
            select set_config('transaction_read_only', null, true)
            set session characteristics as transaction read write
            set names 'latin1'
            set extra_float_digits = -1
            set client_min_messages = log
            set auto_explain.log_level = notice
            set "Auto_Explain"."log_analyze" = on
            select set_config('auto_explain.log_min_duration', '0', false)
            set a_setting_of_a_later_release = on
            discard everything
            use postgres
            """);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void mySqlRunsWhatClientsSend(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute("create table t (id int)");
      try (Connection masked = masked(db, false)) {
        assertAll(
            masked,
            Outcome.RAN,
            """
            use %1$s
            set names utf8
            set names utf8mb4
            set names 'utf8mb4' collate 'utf8mb4_bin'
            set character_set_results = utf8mb4
            set time_zone = '+00:00', @@session.wait_timeout = 600, local net_write_timeout := 600
            set @@`group_concat_max_len` = 4096
            set session sql_mode = concat(@@sql_mode, ',ANSI_QUOTES')
            set sql_mode = default
            set sql_auto_is_null = 0, sql_select_limit = default, autocommit = 1
            set @a = 1, @'b c' := ', global x = 1', @password = coalesce(null, 2)
            set session transaction isolation level repeatable read, read only
            set role none
            set foreign_key_checks = 1, sql_safe_updates = 0
            show full tables from %1$s like 't'
            show full columns in t
            show index from t
            show create table %1$s.t
            show create database if not exists %1$s
            show table status where name = 't'
            show global variables like 'version'
            show session status like 'Ssl_cipher'
            show character set
            show grants for current_user
            show count(*) warnings
            show warnings limit 1
            """
                .formatted(db.name()));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void mySqlRefusesOtherFormsAndValuesEvenWithWritesAllowed(Engine engine) throws SQLException {
    try (Database db = engine.create();
        Connection masked = masked(db.newUser(), true)) {
      assertAll(masked, Outcome.RAN, "set session transaction read write");
      // SET DEFAULT ROLE can crash MySQL, so it is cut short of what would parse.
      assertAll(
          masked,
          Outcome.REFUSED,
          """
          set default role
          set role none, default role
          set role none, names latin1
          set password = 'x'
          set resource group x
          set statement max_statement_time = 1 for show status
          set char set latin1
          set charset utf8mb4
          set @a = 1, character set latin1
          set names latin1
          set names default
          set character_set_results = latin1
          set character_set_results = 'utf8mb4' and 8
          set global time_zone = '+00:00'
          set @@global.time_zone = '+00:00'
          set @@persist.`time_zone` = '+00:00'
          set global transaction read only
          set @a = '(', global time_zone = '+00:00', @b = ')'
          set tx_read_only = 0, transaction_read_only = 0, profiling = 1
          set sql_select_limit = 1
          set sql_big_selects = 0
          set sql_auto_is_null = 1
          set debug = ''
          show status
          show session status like 'Handler_read%'
          show status where variable_name = 'Rows_read'
          show full processlist
          show binlog events in 'x' from 4
          show plugins soname 'x'
          show create user current_user
          reset connection
          """);
    }
  }

  @Test
  void h2RunsWhatClientsSend() throws SQLException {
    try (Database db = Engine.H2.create();
        Connection masked = masked(db, false)) {
      assertAll(
          masked,
          Outcome.RAN,
          """
          set schema public
          use public
          set schema_search_path public, information_schema
          set time zone 'UTC'
          set query_timeout 60000
          set @a = 1
          set session characteristics as transaction isolation level serializable
          show tables from public
          show columns from users from information_schema
          """);
    }
  }

  private static Connection masked(Database db, boolean allowWrites) throws SQLException {
    return db.masked(
        Project.write("rules.json", "{\"tables\": {}, \"allowWrites\": " + allowWrites + "}"));
  }

  private static void assertAll(Connection masked, Outcome expected, String statements) {
    assertThat(statements.lines().filter(sql -> Outcome.of(masked, sql) != expected))
        .as("other than " + expected)
        .isEmpty();
  }
}
