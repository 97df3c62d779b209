package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whether a statement fails must not tell that a hidden row meets its other conditions. */
class HiddenRowProbeTest {
  /** The source tests its cheapest condition first, and this filter's is a dear one. */
  private static final String RULES =
      """
      {"tables": {"t": {"transformer": [
        {"name": "dx_mask", "parameter": {"column": "state", "keepFirst": 1, "keepLast": 1}},
        {"name": "dx_substr", "parameter": {"column": "state", "paras": [0, 2]}},
        {"name": "dx_filter", "parameter": {"column": "state", "paras": ["=", "g*"]}}
      ]}}}
      """;

  private static final List<String> PROBES =
      List.of(
          "t where name = 'hidden' and FAILS = 1",
          "t where id = 2 and FAILS = 1",
          "(select id, name, BREAKS as n from u, t) x where name = 'hidden' and n = 1",
          "u, t where name = 'hidden' and BREAKS = 1",
          "t where name = 'hidden' and score + 9223372036854775807 * 2 = 1",
          "t where name = 'hidden' and score = 9223372036854775807 * 2",
          "t where name = 'hidden' and 9223372036854775807 * 2 = 1",
          "u, t where name = 'hidden' and score + BREAKS = 1",
          "t where name = 'hidden' group by id having id + FAILS = 1",
          "(select id, name, score + FAILS as n from t) x where name = 'hidden' and n = 1",
          "(select id, name, (select k from two where two.k <= t.id) as n from t) x where name = 'hidden' and n = 1",
          "t where name = 'hidden' and exists (select 1 from u where BREAKS = 1 and exists (select 1 from two where two.k = t.id))",
          "t where name = 'hidden' and score + FAILS = 1",
          "t where name = 'hidden' and score + (select BREAKS from u) = 1",
          "t where name = 'hidden' and score = (select BREAKS from u)",
          "t, (select 0 as x) z where name = 'hidden' and FAILS + x = 1",
          "t left join u on u.k = t.id where name = 'hidden' and FAILS = 1",
          "t where name = 'hidden' and score in (select FAILS ONE where t.id > 0)",
          "t where name = 'hidden' and exists (select 1 ONE where FAILS = 1 and t.id > 0)",
          "t where name = 'hidden' and (select FAILS ONE where t.id > 0) = 1",
          "t where name = 'hidden' and (select BREAKS from (select 0 as zero) z where t.id > 0) = 1",
          "t where name = 'hidden' and (select x from (select 1 as x union all select 2) z where t.id > 0) = 1",
          "t where name = 'hidden' and (select k from two where two.k <= t.id) = 1");

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aConditionThatFailsIsNeverTestedOnAHiddenRow(Engine engine) throws SQLException {
    boolean mySql = engine.isMySqlFamily();
    String random = engine == Engine.POSTGRES ? "random()" : "rand()";
    String failing = mySql ? "exp(800 + %s)" : "1 / cast(%s * 0 as int)";
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int primary key, name varchar(9), state varchar(9), score int)",
          "insert into t values (1, 'shown', 'here', 1), (2, 'hidden', 'gone', 1), (3, 'shown', 'here', 1)",
          "create table u (k int primary key, zero int)",
          "insert into u values (2, 0)",
          "create table two (k int)",
          "insert into two values (1), (2)");
      try (Connection masked = db.masked(Project.write("rules.json", RULES))) {
        List<String> telling = new ArrayList<>();
        for (String probe : PROBES) {
          String sql =
              "select id from "
                  + probe
                      .replace("FAILS", failing.formatted(random))
                      .replace("BREAKS", failing.formatted("zero"))
                      .replace("ONE", mySql ? "from dual" : "");
          String absent = sql.replace("'hidden'", "'absent'").replace("id = 2", "id = 9");
          if (!outcome(masked, sql).equals(outcome(masked, absent))) {
            telling.add(sql);
          }
        }
        assertThat(telling).isEmpty();
        assertThat(
                outcome(
                    masked,
                    "select id from t where name = 'shown' and "
                        + failing.formatted(random)
                        + " = 1"))
            .startsWith("22");
      }
    }
  }

  private static String outcome(Connection masked, String sql) {
    try {
      return Rows.of(masked, sql).toString();
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as("%s: %s", sql, e).matches("2[12].*|90053");
      return e.getSQLState();
    }
  }
}
