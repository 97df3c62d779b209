package io.dxtransform.itests.gateway.postgres;

import io.dxtransform.itests.fixture.Database;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tables whose hidden rows and raw phone numbers hold the word SECRET, with their rules and their
 * copy.
 */
final class People {
  /** Steps that have SQL forms. */
  static final String BUILT_IN =
      """
      {"name": "dx_filter", "parameter": {"column": "status", "paras": ["=", "deleted"]}},
      {"name": "dx_replace", "parameter": {"column": "phone", "paras": [0, 6, "***"]}}
      """;

  /** The same as a script, so that rows are streamed or staged. */
  static final String SCRIPT =
      """
      {"name": "dx_groovy", "parameter": {"code": "if (record.getColumn('status').asString() == 'deleted') return null;\
       record.setColumn('phone', new StringColumn('***' + record.getColumn('phone').asString().substring(6))); return record"}}
      """;

  /**
   * It writes the first rows' values anew, as they were, and leaves the other rows' to the source.
   */
  private static final String REWRITE =
      Stream.of(
              "b", "i2", "i4", "i8", "f4", "f8", "n", "u", "by", "d", "t", "ts", "tz", "j", "jb",
              "mood", "span", "list")
          .map("record.setColumn('%1$s', record.getColumn('%1$s'));"::formatted)
          .collect(
              Collectors.joining(
                  " ",
                  "{\"name\": \"dx_groovy\", \"parameter\": {\"code\": \"if (record.getColumn('id').asLong() <= 100) { ",
                  " }; return record\"}}"));

  private static final String TABLES =
      """
      create table people (id int primary key, name text, phone varchar(20), status text, born date,
        twice int generated always as (2 * id) stored);
      insert into people select i, case when i % 3 = 0 then 'SECRET' when i % 7 = 0 then null
          else (array['Ann', E'tab\\there', 'a,"b"', '', E'two\\nlines', '\\.', '北京', 'back\\slash'])[1 + i % 8] end,
        'SECRET' || i, case when i % 3 = 0 or i between 100 and 280 then 'deleted' else 'active' end, date '2000-01-01' + i
        from generate_series(1, 300) i;
      create table orders as select i as id, i % 20 as person from generate_series(1, 30) i;
      create view everyone as select * from people;
      create function shout(t text) returns text language plpgsql as $$begin raise notice 'saw %', t; return t; end$$;
      create type mood as enum ('sad', 'glad');
      create table kinds (id int primary key, b bool, i2 int2, i4 int4, i8 int8, f4 float4, f8 float8, n numeric, u uuid, by bytea,
        d date, t time, ts timestamp, tz timestamptz, j json, jb jsonb, mood mood, span interval, list int[]);
      select setseed(0.5);
      insert into kinds select i, i % 2 = 0, r * 32767, r * 2e9, r * 9e18, r * 10 ^ (i % 20 - 9), r * 10 ^ (i % 40 - 20),
        round((r * 10 ^ (i % 17 - 5))::numeric, i % 11), md5(i::text)::uuid, sha224(i::text::bytea), date '2000-01-01' + (r * 30000)::int,
        time '00:00' + i * interval '61.25 s', timestamp '2000-01-01' + r * interval '30000 days', timestamptz '2020-01-01 00:00+00' + r * interval '9000 days',
        '{"b": 1,  "a": 2}', '{"b": 1.10, "a": [2]}', 'glad', i * interval '1 hour', array[i, null]
        from (select i, 2 * random() - 1 as r from generate_series(1, 200) i) s;
      insert into kinds (id) values (0);
      insert into kinds (id, f4, f8, n, d, t, ts, tz) values
        (201, 'NaN', '-Infinity', 'NaN', 'infinity', '24:00', '-infinity', 'infinity'),
        (202, '-0', '4.9e-324', '0.000', '0044-03-15 BC', '00:00:00.000001', '0001-01-01 12:00:00.5 BC', '1800-01-01 00:00+00'),
        (203, 'Infinity', 'NaN', '-Infinity', '12345-01-01', '23:59:59.999999', '294276-12-31', '0100-02-03 04:05:06+00 BC'),
        (204, 0, 0, 'Infinity', '-infinity', null, null, null), (205, 0, 0, 10000, null, null, null, null), (206, 0, 0, 0.00001, null, null, null, null);
      """;

  private People() {}

  static String rules(String steps) {
    return "{\"tables\": {\"people\": {\"transformer\": ["
        + steps
        + "]}, \"kinds\": {\"transformer\": ["
        + REWRITE
        + "]}}}";
  }

  /** Makes the tables, and gives a login that may read them. */
  static Database create(Database db) throws SQLException {
    db.script(TABLES);
    db.execute("alter database " + db.name() + " set timezone = 'Asia/Kolkata'");
    return db.newUser("people", "orders", "everyone", "kinds");
  }

  /** The same for the transformed copy, on which the login is read-only as the gateway's is. */
  static Database createCopy(Database db) throws SQLException {
    Database reader = create(db);
    db.script(
        """
        delete from people where status = 'deleted';
        update people set phone = '***' || substr(phone, 7);
        alter database %s set default_transaction_read_only = on
        """
            .formatted(db.name()));
    return reader;
  }
}
