package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The matrix of columns by role, and {@code --as}. */
class CheckCommandTest {
  private static final String RULES =
      """
      {"denyByDefault": true,
       "roles": {"support": {"members": ["ann"]}, "north": {"vars": {"region": "north"}}},
       "tables": {"t": {"show": ["id", "region", "ssn"], "transformer": [
         {"name": "dx_mask", "parameter": {"column": "phone"}, "except": ["support"]},
         {"name": "dx_hide", "parameter": {"column": "pin"}, "except": ["north"]}%s]}}}
      """;

  private ScratchDatabase db;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException, SQLException {
    db = new ScratchDatabase(folder);
    db.execute(
        """
        create table t (id int, region text, phone text, ssn text, pin text, note text);
        insert into t values (1, 'north', '13812345678', '078-05-1120', 'SECRET', 'SECRET');
        """);
    db.rules(RULES.formatted(""));
  }

  @AfterEach
  void drop() throws SQLException {
    db.close();
  }

  @Test
  void listsWhatEachRoleGetsOfEachColumn() {
    assertThat(db.matrix())
        .startsWith("table,kind,column,looks like,(no role),support,north")
        .contains(
            "public.t,table,id,,raw,raw,raw",
            "public.t,table,phone,phone,masked by dx_mask,raw,masked by dx_mask",
            "public.t,table,ssn,ID number,raw,raw,raw",
            "public.t,table,note,,NULL,NULL,NULL")
        .anyMatch(line -> line.startsWith("public.t,table,pin,secret,hidden,hidden,"));
  }

  @Test
  void aTableThatNoEntryShowsIsRefusedWithItsViews() throws SQLException {
    db.execute("create table u (a int); create view v as select a from u");
    assertThat(db.matrix("--as=support"))
        .anyMatch(line -> line.startsWith("public.u,table,a,,refused"))
        .anyMatch(line -> line.startsWith("public.v,view,a,,refused"));
  }

  @Test
  void aViewsOwnStepsFollowThoseOfItsTable() throws IOException, SQLException {
    db.execute("create view v as select phone as a, phone as b, region as c, pin as d from t");
    db.rules(
        """
        {"tables": {
          "t": {"transformer": [{"name": "dx_mask", "parameter": {"column": "phone"}}]},
          "v": {"transformer": [{"name": "dx_hmac", "parameter": {"column": "a", "key": "k"}},
                                {"name": "dx_hide", "parameter": {"column": "d"}}]}}}
        """);
    assertThat(db.matrix())
        .endsWith(
            "public.v,view,a,phone,masked by dx_mask, dx_hmac",
            "public.v,view,b,phone,masked by dx_mask",
            "public.v,view,c,,raw",
            "public.v,view,d,secret,hidden");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "json", "html"})
  void noFormatShowsAValue(String format) {
    Invocation check = db.run("check", "--format=" + format);
    assertThat(check.out()).contains("dx_mask");
    assertThat(check.out() + check.err()).doesNotContain("13812345678", "078-05", "SECRET");
  }

  @Test
  void jsonGivesEachVerdictInParts() {
    JSONObject report = JSON.parseObject(db.run("check", "--format=json", "--as=north").out());
    assertThat(report.getJSONArray("columns").getJSONObject(2))
        .isEqualTo(
            JSON.parseObject(
                """
                {"source": null, "schema": "public", "table": "t", "kind": "table",
                 "column": "phone", "looksLike": "phone", "verdicts": [
                   {"audience": "north", "access": "masked", "steps": ["dx_mask"], "detail": null}]}
                """));
  }

  @Test
  void stepsAreListedForEachRoleWhereTheyDiffer() {
    assertThat(db.run("check").out())
        .containsSubsequence(
            "Protected tables (for (no role))", "dx_mask(phone)", "(for support)", "Columns");
  }

  @Test
  void aUserWhoLacksAVariableIsRefusedAndTheOthersAreStillListed() throws IOException {
    db.rules(
        RULES.formatted(
            """
            , {"name": "dx_filter", "parameter": {"column": "region", "paras": ["!=", "${region}"]},
               "except": ["support"]}
            """));
    assertThat(db.matrix()).contains("public.t,table,id,,refused: cannot connect,raw,raw");
    assertThat(db.run("check").err()).contains("warning: (no role) cannot connect", "region");
    db.run("check", "--as=").assertFailed(3, "region");
  }

  @Test
  void namesThatASpreadsheetWouldRunStayText() throws IOException, SQLException {
    db.execute("create schema \"@s\"; create table \"@s\".x (\"=1+1\" int, \"-2\" int)");
    db.rules("{\"roles\": {\"+r\": {}}, \"tables\": {}}");
    assertThat(db.matrix("--schema=@s"))
        .containsExactly(
            "table,kind,column,looks like,(no role),'+r",
            "'@s.x,table,'=1+1,,raw,raw",
            "'@s.x,table,'-2,,raw,raw");
  }

  @Test
  void queryAndExplainRunAsTheGivenRoles() {
    String sql = "select phone from t";
    assertThat(db.run("query", sql).lines()).endsWith("***********");
    assertThat(db.run("query", "--as=support", sql).lines()).endsWith("13812345678");
    assertThat(db.run("explain", "--as=north", sql).out()).contains("dx_mask");
    assertThat(db.run("explain", "--as=support", sql).lines())
        .noneMatch(s -> s.contains("dx_mask"));
    assertThat(db.matrix("--as=support", "--as=north"))
        .startsWith("table,kind,column,looks like,support + north")
        .contains("public.t,table,phone,phone,raw");
  }

  @Test
  void namedSourcesTakeARoleToo() throws IOException {
    db.rules(
        RULES
            .formatted("")
            .replace(
                "\"roles\"", "\"sources\": {\"crm\": {\"url\": \"" + db.url + "\"}}, \"roles\""));
    String config = "--config=" + db.rules;
    assertThat(Invocation.of("query", config, "--as=support", "select phone from crm.t").lines())
        .endsWith("13812345678");
    assertThat(Invocation.of("check", config, "--format=csv").lines())
        .contains("public.t (crm),table,phone,phone,masked by dx_mask,raw,masked by dx_mask");
  }

  @Test
  void badArgumentsFail() {
    db.run("check", "--as=suport").assertFailed(3, "suport", "support");
    db.run("query", "--as=suport", "select 1").assertFailed(3, "suport");
    db.run("check", "--schema=pubic").assertFailed(1, "pubic");
    db.run("check", "--rows=-1").assertFailed(2, "--rows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"as", "role", "roles", "var.user", "var.roles"})
  void theDriverTakesNoRoleFromAUrlOrAProperty(String option) {
    String url = "jdbc:dxtransform:config=" + db.rules + ";";
    String value = option.equals("var.user") ? "ann" : "support";
    Properties property = new Properties();
    property.setProperty("dx." + option, value);
    assertThat(phone(url + option + "=" + value + ";" + db.url, new Properties()))
        .isIn("***********", "08001");
    assertThat(phone(url + db.url, property)).isIn("***********", "08001");
  }

  /** What the registered driver shows, or the SQLState with which it fails. */
  private static String phone(String url, Properties properties) {
    try (Connection connection = DriverManager.getConnection(url, properties);
        ResultSet rows = connection.createStatement().executeQuery("select phone from t")) {
      rows.next();
      return rows.getString(1);
    } catch (SQLException e) {
      assertThat(e.getMessage()).doesNotContain("No suitable driver");
      return e.getSQLState();
    }
  }
}
