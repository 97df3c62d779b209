package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** SHOW CREATE TABLE defines a table that can hold the transformed rows. */
class ShowCreateTableTest {
  private static final String RULES =
      """
      {"tables": {"%s.staff": {"transformer": [
        {"name": "dx_digest", "parameter": {"column": "pin", "paras": ["md5", "toLowerCase"]}},
        {"name": "dx_const", "parameter": {"column": "age", "paras": [null]}},
        {"name": "dx_mask", "parameter": {"column": "mail"}},
        {"name": "dx_hide", "parameter": {"column": "secret"}},
        {"name": "dx_groovy", "parameter": {"reads": ["id"], "writes": [], "code": "record",
          "adds": {"price": "decimal(12,2)"}}}
      ]}}}
      """;

  private static final String SOURCE =
      """
      create table staff (
        id int auto_increment primary key, secret varchar(9) default 'hush',
        pin int not null default 7 comment 'it''s NOT NULL, `secret`', age int not null,
        mail varchar(20) not null, `a ``b` varchar(12) default 'é,\\n)',
        loud varchar(20) as (upper(mail)), hint varchar(9) as (left(secret, 1)),
        unique key by_mail (mail), key by_pin (pin), key by_secret (age, secret), key by_note (`a ``b`),
        constraint has_at check (mail like '%@%'), constraint has_note check (`a ``b` <> ''))
      auto_increment = 4711
      """;

  private static final String COPY =
      """
      create table staff (
        id int auto_increment primary key,
        pin varchar(32) not null comment 'it''s NOT NULL, `secret`', age int,
        mail varchar(20) not null, `a ``b` varchar(12) default 'é,\\n)',
        loud varchar(20) as (upper(mail)), hint varchar(9), price decimal(12, 2),
        key by_mail (mail), key by_note (`a ``b`), constraint has_note check (`a ``b` <> ''))
      """;

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void theDefinitionMakesTheCopy(Engine engine) throws SQLException {
    try (Database db = engine.create();
        Database restored = engine.create();
        Database copy = engine.create()) {
      db.execute(SOURCE);
      copy.execute(COPY);
      try (Connection masked = db.masked(Project.write("rules.json", RULES.formatted(db.name())))) {
        restored.execute(definition(masked));
        db.execute("alter table staff add later int");
        assertThat(definition(masked)).contains("`later`");
      }
      try (Connection got = restored.connect();
          Connection wanted = copy.connect()) {
        assertThat(definition(got)).isEqualTo(definition(wanted));
      }
    }
  }

  private static String definition(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("show create table staff")) {
      row.next();
      assertThat(row.getString("Table")).isEqualTo("staff");
      // MySQL repeats a column's character set if the statement that made it did.
      return row.getString("Create Table").replaceAll(" CHARACTER SET \\w+ COLLATE \\w+", "");
    }
  }
}
