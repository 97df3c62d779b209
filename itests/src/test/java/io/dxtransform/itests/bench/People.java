package io.dxtransform.itests.bench;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The benchmarks' table of ten columns, with its rules and its copy. */
final class People {
  static final String BUILT_IN =
      """
      {"name": "dx_replace", "parameter": {"column": "phone", "paras": [3, 4, "****"]}},
      {"name": "dx_replace", "parameter": {"column": "id_card", "paras": [6, 8, "********"]}},
      {"name": "dx_digest", "parameter": {"column": "email", "paras": ["md5", "toLowerCase"]}}
      """;
  static final String GROOVY =
      """
      {"name": "dx_groovy", "parameter": {"code": "String p = record.getColumn(2).asString();\
       record.setColumn(2, new StringColumn(p.substring(0, 3) + '****' + p.substring(7)));\
       String c = record.getColumn(4).asString();\
       record.setColumn(4, new StringColumn(c.substring(0, 6) + '********' + c.substring(14)));\
       record.setColumn(3, new StringColumn(md5(record.getColumn(3).asString()))); return record"}}
      """;

  private People() {}

  /** Makes a table of people or, if masked, its transformed copy. */
  static void create(Database db, String table, int rows, boolean masked) throws SQLException {
    String phone =
        masked
            ? "concat('138****', lpad(concat('', mod(i, 10000)), 4, '0'))"
            : "concat('138', lpad(concat('', mod(i, 100000000)), 8, '0'))";
    String card =
        "concat('110101', "
            + (masked ? "'********'" : "'19900101'")
            + ", lpad(concat('', mod(i, 9973)), 4, '0'))";
    String email = "concat('user', i, '@example.com')";
    db.execute(
        "create table "
            + table
            + " (id bigint primary key, name varchar(40), phone varchar(11), email varchar(40),"
            + " id_card varchar(18), city varchar(20), status varchar(10), balance numeric(12, 2), born date, created timestamp)",
        "insert into "
            + table
            + " select i, concat('name ', i), "
            + phone
            + ", "
            + (masked ? "md5(" + email + ")" : email)
            + ", "
            + card
            + ", concat('city ', mod(i, 50)), case when mod(i, 10) = 0 then 'trial' else 'active' end, mod(i * 37, 100000) / 100.0,"
            + " date '1980-05-17', timestamp '2024-01-01 08:30:00' from "
            + numbers(db, rows));
  }

  /** A FROM item whose column i counts from 1. */
  static String numbers(Database db, int rows) {
    return switch (db.engine()) {
      case POSTGRES -> "generate_series(1::bigint, " + rows + ") i";
      case H2 -> "system_range(1, " + rows + ") n (i)";
      default -> {
        String digit =
            "(select 0 d union select 1 union select 2 union select 3 union select 4 union select 5 union select 6 union select 7 union select 8 union select 9)";
        int places = String.valueOf(rows - 1).length();
        yield IntStream.range(0, places)
                .mapToObj(p -> "p" + p + ".d * " + (long) Math.pow(10, p))
                .collect(Collectors.joining(" + ", "(select 1 + ", " i from "))
            + IntStream.range(0, places)
                .mapToObj(p -> digit + " p" + p)
                .collect(Collectors.joining(", ", "", " order by 1 limit " + rows + ") n"));
      }
    };
  }

  static Path rules(String steps) {
    return Project.write(
        "rules.json", "{\"tables\": {\"people*\": {\"transformer\": [" + steps + "]}}}");
  }
}
