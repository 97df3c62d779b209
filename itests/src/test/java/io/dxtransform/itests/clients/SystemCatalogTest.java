package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries on the system catalogs answer as they do once the tables have really been altered. */
class SystemCatalogTest {
  private static final String RULES =
      """
      {"tables": {
        "staff": {"transformer": [
          {"name": "dx_digest", "parameter": {"column": "pin", "paras": ["md5", "toLowerCase"]}},
          {"name": "dx_const", "parameter": {"column": "age", "paras": [null]}},
          {"name": "dx_mask", "parameter": {"column": "city"}},
          {"name": "dx_hide", "parameter": {"column": "secret"}},
          {"name": "dx_groovy", "parameter": {"reads": ["id"], "writes": [], "code": "record", "adds": {
            "label": "varchar", "n": "integer", "big": "bigint", "price": "decimal(12,2)",
            "ratio": "double", "flag": "boolean", "born": "date", "seen": "timestamp",
            "opens": "time", "photo": "varbinary"}}}
        ]},
        "badges": {"transformer": [{"name": "dx_hide", "parameter": {"column": "city"}}]}
      }}
      """;

  private static final String HIDE_EVERYWHERE =
      """
      {"tables": {"%s.*": {"transformer": [{"name": "dx_hide", "parameter": {"column": "secret*"}}]}}}
      """;

  private static final String VIEWS =
      """
      create view pins as select s.id, s.pin as code, o.total from staff s join other o on o.id = s.id;
      create view nested as select code from pins;
      create view badges as select pin, city, id from staff
      """;

  private static Database staff(Engine engine) throws SQLException {
    Database db = engine.create();
    db.script(
        """
        create table staff (
          id int primary key, secret varchar(9) default 'hush', pin int default 7, age int not null,
          city varchar(20), note varchar(12) default 'it''s', rate decimal(5, 2) default 1.5);
        create table other (id int, secret int, pin int, total int);
        """
            + VIEWS);
    if (engine == Engine.POSTGRES) {
      db.execute(
          "alter table staff add gone int",
          "alter table staff drop gone",
          "create table interns () inherits (staff)",
          "comment on column staff.note is 'A note'");
    }
    return db;
  }

  /** Turns the database into its transformed copy. */
  private static void alter(Database db) throws SQLException {
    boolean mySql = db.engine().isMySqlFamily();
    String added =
        "label %s, n integer, big bigint, price %s(12,2), ratio double precision, flag boolean,"
            + " born date, seen %s, opens %s, photo %s";
    db.execute("drop view nested", "drop view pins", "drop view badges");
    db.execute("alter table staff drop column secret");
    db.script(
        mySql
            ? "alter table staff modify pin varchar(32), modify age int"
            : """
              alter table staff alter pin drop default;
              alter table staff alter pin set data type varchar(32);
              alter table staff alter age drop not null
              """);
    String columns =
        mySql
            ? added.formatted("longtext", "decimal", "datetime(6)", "time", "longblob")
            : db.engine() == Engine.H2
                ? added.formatted("varchar", "numeric", "timestamp", "time", "varbinary")
                : added.formatted("varchar", "numeric", "timestamp", "time", "bytea");
    db.script("alter table staff add " + columns.replace(", ", "; alter table staff add "));
    db.script(VIEWS.replace("pin, city, id", "pin, id"));
  }

  private static List<String> answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      List<String> lines = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        lines.add(columns.getColumnLabel(i) + " " + kind(columns.getColumnType(i)));
      }
      lines.addAll(Rows.of(result));
      return lines;
    }
  }

  /** On MySQL, a CASE widens the type of the column that it gives. */
  private static JDBCType kind(int type) {
    return switch (type) {
      case Types.LONGVARCHAR, Types.CHAR -> JDBCType.VARCHAR;
      case Types.INTEGER -> JDBCType.BIGINT;
      default -> JDBCType.valueOf(type);
    };
  }

  private static void answersAsTheCopy(Database db, String... queries) throws SQLException {
    List<List<String>> answers = new ArrayList<>();
    try (Connection masked = db.masked(Project.write("rules.json", RULES))) {
      for (String sql : queries) {
        answers.add(answer(masked, sql));
      }
    }
    alter(db);
    SoftAssertions softly = new SoftAssertions();
    try (Connection copy = db.connect()) {
      for (int i = 0; i < queries.length; i++) {
        softly
            .assertThat(answers.get(i))
            .as(queries[i])
            .containsExactlyElementsOf(answer(copy, queries[i]));
      }
    }
    softly.assertAll();
  }

  private static String named(Database db, String name) {
    return db.engine() == Engine.H2 ? name.toUpperCase(Locale.ROOT) : name;
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void informationSchemaListsTheCopysColumns(Engine engine) throws SQLException {
    try (Database db = staff(engine)) {
      String from = " from information_schema.columns c where table_schema = '" + db.schema() + "'";
      String types =
          "select table_name, column_name, data_type, character_maximum_length, numeric_precision";
      // H2 numbers its types anew, where the driver keeps the source's numbers.
      String all =
          engine == Engine.H2
              ? "select * except (dtd_identifier, declared_data_type, declared_numeric_precision, declared_numeric_scale)"
              : "select c.*";
      String staff = " and table_name = '" + named(db, "staff") + "'";
      answersAsTheCopy(
          db,
          all + from + staff + " order by ordinal_position",
          all + from + " and lower(table_name) in ('staff', 'other', 'interns') order by 3, 5",
          types + from + " order by table_name, ordinal_position",
          types + from + staff.replace(named(db, "staff"), named(db, "nested")),
          types + from + staff + " and column_name = '" + named(db, "label") + "'",
          types + from + " and column_name = '" + named(db, "secret") + "'",
          "select (select count(*)" + from + staff + "), count(*) from staff",
          "select t.table_name, count(*) from information_schema.tables t"
              + " join information_schema.columns on information_schema.columns.table_name = t.table_name"
              + " and columns.table_schema = t.table_schema"
              + (" where t.table_schema = '" + db.schema() + "' group by t.table_name order by 1"));
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void informationSchemaAgreesWithDatabaseMetaData(Engine engine) throws SQLException {
    try (Database db = staff(engine);
        Connection masked = db.masked(Project.write("rules.json", RULES))) {
      // H2 counts UTF-16 units, so results report twice the width for a view's changed column.
      for (String table :
          engine == Engine.H2 ? List.of("STAFF") : List.of("staff", "badges", "nested")) {
        List<String> listed = new ArrayList<>();
        try (ResultSet columns =
            masked.getMetaData().getColumns(masked.getCatalog(), masked.getSchema(), table, "%")) {
          while (columns.next()) {
            boolean sized =
                columns.getInt("DATA_TYPE") == Types.VARCHAR && columns.getInt("COLUMN_SIZE") < 99;
            listed.add(
                columns.getString("COLUMN_NAME")
                    + "|"
                    + (sized ? columns.getInt("COLUMN_SIZE") : 0));
          }
        }
        String sql =
            """
            select column_name, case when character_maximum_length < 99 then character_maximum_length else 0 end
            from information_schema.columns where table_schema = '%s' and table_name = '%s'
            order by ordinal_position""";
        assertThat(Rows.of(masked, sql.formatted(db.schema(), table)))
            .as(table)
            .isNotEmpty()
            .isEqualTo(listed);
      }
    }
  }

  @Test
  void aPartitionMadeInTheMiddleOfATransactionIsListedLikeItsParent() throws SQLException {
    String rules = HIDE_EVERYWHERE.replace("%s.*", "events");
    String sql =
        """
        select attrelid::regclass, attname from pg_attribute join pg_class c on c.oid = attrelid
        where relname like 'events%' and attnum > 0 and not attisdropped order by attrelid, attnum""";
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table events (secret text, id int) partition by list (id)");
      try (Connection masked = db.masked(Project.write("rules.json", rules))) {
        masked.setAutoCommit(false);
        assertThat(Rows.of(masked, sql)).containsExactly("events|id");
        db.execute("create table events_1 partition of events for values in (1)");
        assertThat(Rows.of(masked, sql)).containsExactly("events|id", "events_1|id");
      }
    }
  }

  @Test
  void pgAttributeListsTheCopysColumns() throws SQLException {
    try (Database db = staff(Engine.POSTGRES)) {
      answersAsTheCopy(
          db,
          """
          SELECT c.relname,a.*,pg_catalog.pg_get_expr(ad.adbin, ad.adrelid, true) as def_value,
          dsc.description,dep.objid,format_type(a.atttypid, a.atttypmod)
          FROM pg_catalog.pg_attribute a INNER JOIN pg_catalog.pg_class c ON (a.attrelid=c.oid)
          LEFT OUTER JOIN pg_catalog.pg_attrdef ad ON (a.attrelid=ad.adrelid AND a.attnum = ad.adnum)
          LEFT OUTER JOIN pg_catalog.pg_description dsc ON (c.oid=dsc.objoid AND a.attnum = dsc.objsubid)
          LEFT OUTER JOIN pg_depend dep on dep.refobjid = a.attrelid AND dep.deptype = 'i'
          and dep.refobjsubid = a.attnum and dep.classid = dep.refclassid
          WHERE NOT a.attisdropped AND c.relname in ('staff', 'interns', 'other')
          ORDER BY c.relname, a.attnum""",
          """
              select attnum, attname, attisdropped, a.tableoid, pg_typeof(attname), pg_typeof(attnum),
              pg_typeof(atttypid), pg_typeof(attlen), pg_typeof(attalign)
              from pg_attribute a where attrelid = 'staff'::regclass order by 1""",
          """
          select information_schema._pg_truetypid(a.*, t.*) from pg_attribute a
          join pg_type t on t.oid = a.atttypid where attrelid = 'staff'::regclass order by attnum""",
          """
          select attname, format_type(atttypid, atttypmod), attnotnull from pg_attribute
          where attrelid in ('pins'::regclass, 'badges'::regclass) and not attisdropped order by 1, 2""",
          "select attname from (table pg_attribute) a where attrelid = 'staff'::regclass order by 1",
          """
          select attname, (select count(*) from staff) from pg_attribute
          where attrelid = 'staff'::regclass order by attnum""",
          """
          select column_name, privilege_type from information_schema.column_privileges
          where table_name = 'staff' order by 1, 2""");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void showColumnsListsTheCopysColumns(Engine engine) throws SQLException {
    try (Database db = staff(engine)) {
      answersAsTheCopy(
          db,
          "show columns from staff",
          "SHOW FULL FIELDS IN `staff` FROM " + db.name() + ";",
          "show full columns from " + db.name() + ".staff like 'p%'",
          "show columns from staff where `Null` = 'NO' or Field = 'secret'",
          "describe staff",
          "desc other",
          "show columns from nested");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aKeptPlanSeesNewTablesAndColumnsWhateverTheirNames(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute("create table a (id int, secret int)");
      String sql =
          "select lower(column_name) from information_schema.columns where table_schema = ? order by 1";
      try (Connection masked =
              db.masked(Project.write("rules.json", HIDE_EVERYWHERE.formatted(db.schema())));
          PreparedStatement columns = masked.prepareStatement(sql)) {
        columns.setString(1, db.schema());
        assertThat(Rows.of(columns.executeQuery())).containsExactly("id");
        db.execute("alter table a add secret2 int", "alter table a add more int");
        assertThat(Rows.of(columns.executeQuery())).containsExactly("id", "more");
        String odd = "create table \"o'; . {x}\\?é\" (\"secret'\\é?\" int, shown int)";
        try (Connection owner = db.connect();
            Statement statement = owner.createStatement()) {
          statement.setEscapeProcessing(false);
          statement.execute(engine.isMySqlFamily() ? odd.replace('"', '`') : odd);
        }
        assertThat(Rows.of(columns.executeQuery())).containsExactly("id", "more", "shown");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aTableThatItsRuleNoLongerFitsLeavesTheOthersListed(Engine engine) throws SQLException {
    try (Database db = staff(engine);
        Connection masked = db.masked(Project.write("rules.json", RULES))) {
      db.execute("drop view badges", "create view badges as select id from other");
      assertThat(
              Rows.of(
                  masked,
                  "select lower(table_name) from information_schema.columns"
                      + (" where table_schema = '" + db.schema() + "'")
                      + " and lower(column_name) = 'secret'"))
          .containsExactly("other");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void manyTablesUnderOneKeyAreListed(Engine engine) throws SQLException {
    int tables = Integer.getInteger("catalog.tables", 30);
    try (Database db = engine.create()) {
      db.execute(
          IntStream.range(0, tables)
              .mapToObj(i -> "create table t" + i + " (id int, secret int, a int, b int, c int)")
              .toArray(String[]::new));
      try (Connection masked =
          db.masked(Project.write("rules.json", HIDE_EVERYWHERE.formatted(db.schema())))) {
        String sql =
            "select lower(column_name), count(*) from information_schema.columns"
                + (" where table_schema = '" + db.schema() + "' group by column_name order by 1");
        assertThat(Rows.of(masked, sql))
            .isEqualTo(
                List.of("a", "b", "c", "id").stream()
                    .map(c -> c + "|" + tables)
                    .collect(Collectors.toList()));
      }
    }
  }

  @Test
  void aQueryGoesOutAsItIsWhileNoColumnDiffers() throws SQLException {
    String mask =
        """
        {"tables": {"staff": {"transformer": [{"name": "dx_mask", "parameter": {"column": "city"}}]}}}
        """;
    try (Database db = staff(Engine.POSTGRES);
        Connection masked = db.masked(Project.write("rules.json", mask));
        Connection real = db.connect()) {
      String sql = "explain (costs off) select * from pg_attribute, information_schema.columns";
      assertThat(Rows.of(masked, sql)).isEqualTo(Rows.of(real, sql));
    }
  }
}
