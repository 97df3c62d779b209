package io.dxtransform.itests.surface;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.SQLException;

/** A table with a changed column of each kind, and its transformed copy, written out in full. */
final class Accounts {
  static final String RULES =
      """
      "tables": {"accounts": {"transformer": [
        {"name": "dx_filter", "parameter": {"column": "name", "paras": ["=", "gone"]}},
        {"name": "dx_replace", "parameter": {"column": "phone", "paras": [1, 2, "**"]}},
        {"name": "dx_substr", "parameter": {"column": "digits", "paras": [0, 4]}},
        {"name": "dx_substr", "parameter": {"column": "dated", "paras": [0, 10]}},
        {"name": "dx_bucket", "parameter": {"column": "age", "paras": [10]}},
        {"name": "dx_bucket", "parameter": {"column": "big", "paras": [1000]}},
        {"name": "dx_bucket", "parameter": {"column": "pay", "paras": [0.25]}},
        {"name": "dx_date_trunc", "parameter": {"column": "born", "paras": ["month"]}},
        {"name": "dx_date_trunc", "parameter": {"column": "seen", "paras": ["hour"]}}%s
      ]}}, "dirtyLog": {"path": "dirty.jsonl"}
      """;

  /** Writes the columns that {@link #RULES} leaves alone. */
  static final String SCRIPTS =
      """
      ,
      {"name": "dx_aviator", "parameter": {"column": "vip", "code": "vip == nil ? nil : str(vip) =~ /false|0/"}},
      {"name": "dx_aviator", "parameter": {"column": "score", "code": "score == nil ? nil : score * 2"}},
      {"name": "dx_aviator", "parameter": {"column": "tiny", "code": "tiny == nil ? nil : tiny + 1"}},
      {"name": "dx_groovy", "parameter": {"code": "if (record.getColumn('id').asLong() == 1) { \
        record.setColumn('exact', new DateColumn(java.sql.Timestamp.valueOf('2021-03-04 05:06:07'))); \
        record.setColumn('clock', new DateColumn(java.sql.Time.valueOf('11:12:13'))); \
        record.setColumn('data', new BytesColumn('xy'.bytes)) \
      } else { \
        record.setColumn('exact', new DateColumn(java.sql.Timestamp.valueOf('1999-12-31 23:59:59.12345'))); \
        record.setColumn('clock', new DateColumn()); \
        record.setColumn('data', new BytesColumn()) \
      }; return record"}}
      """;

  static final String BUILT_IN_COLUMNS =
      "id, name, phone, digits, dated, age, big, pay, born, seen";

  private Accounts() {}

  static Database raw(Engine engine) throws SQLException {
    return create(
        engine,
        """
        (1, 'Ann', '张三丰😀5', '12.75', '2020-02-29 x', 37, 5000000123, 12.99, '1990-07-15',
          '2020-02-29 13:14:15', false, 1.25, 6, null, null, null),
        (2, 'gone', '55555', '55555', '55555', 55, 55, 55, null, null, null, 55, 55, null, null, null),
        (3, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null),
        (4, 'Di', '10001', '1', '13:14:15', 3, -1, -0.7, '1969-12-31', '1969-12-31 23:59:59',
          true, -1e20, 0, null, '01:02:03', null)
        """);
  }

  static Database copy(Engine engine) throws SQLException {
    return create(
        engine,
        """
        (1, 'Ann', '张**😀5', '12.7', '2020-02-29', 30, 5000000000, 12.75, '1990-07-01',
          '2020-02-29 13:00:00', true, 2.5, 7, '2021-03-04 05:06:07', '11:12:13', %s),
        (3, null, null, null, null, null, null, null, null, null, null, null, null,
          '1999-12-31 23:59:59.12345', null, null),
        (4, 'Di', '1**01', '1', '13:14:15', 0, -1000, -0.75, '1969-12-01', '1969-12-31 23:00:00',
          false, -2e20, 1, '1999-12-31 23:59:59.12345', null, null)
        """
            .formatted(engine == Engine.POSTGRES ? "'xy'" : "x'7879'"));
  }

  private static Database create(Engine engine, String rows) throws SQLException {
    Database db = engine.create();
    db.execute(
        """
        create table accounts (id int primary key, name varchar(20), phone varchar(20),
          digits varchar(20), dated varchar(20), age int, big bigint, pay decimal(10, 2),
          born date, seen %1$s(0), vip boolean, score double precision, tiny smallint,
          exact %1$s(6), clock time(0), data %2$s)
        """
            .formatted(
                engine.isMySqlFamily() ? "datetime" : "timestamp",
                engine == Engine.POSTGRES ? "bytea" : "varbinary(20)"),
        "insert into accounts values " + rows);
    return db;
  }
}
