package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tools draw their column lists from DatabaseMetaData, and then read results by those lists. */
@ExtendWith(Crm.Dropped.class)
class ColumnMetaDataTest {
  private static final String RULES =
      """
      {
        "tables": {"people": {"transformer": [
          {"name": "dx_digest", "parameter": {"column": "pin", "paras": ["md5", "toLowerCase"]}},
          {"name": "dx_pad", "parameter": {"column": "code", "paras": ["l", 12, "0"]}},
          {"name": "dx_const", "parameter": {"column": "age", "paras": [null]}},
          {"name": "dx_groovy", "parameter": {
            "adds": {"label": "varchar"}, "reads": ["id"], "writes": ["label"],
            "code": "record.setColumn('label', new StringColumn('no. ' + record.getColumn('id').asString())); record"
          }},
          {"name": "dx_hide", "parameter": {"column": "secret"}}
        ]}},
        %s
      }
      """;

  private record Described(int position, String name, int type, String typeName, int textSize) {
    Described {
      name = name.toLowerCase(Locale.ROOT);
      // Connector/J names a type one way in listings and another in results.
      typeName = typeName.toLowerCase(Locale.ROOT).replace("integer", "int");
      textSize = type == Types.VARCHAR ? textSize : 0;
    }
  }

  private static Database people(Engine engine) throws SQLException {
    Database db = engine.create();
    db.script(
        """
        create table people (
          id int primary key, secret varchar(9), pin int, code varchar(4), age int not null,
          city varchar(20));
        create index by_secret on people (secret);
        insert into people values (1, 'hush', 1234, '77', 30, 'Oslo')
        """);
    return db;
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void listingsAgreeWithResultsOnOneSource(Engine engine) throws SQLException {
    try (Database db = people(engine);
        Connection masked = db.masked(Project.write("rules.json", RULES.formatted("")))) {
      agree(masked, masked.getCatalog(), masked.getSchema(), "people");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void listingsAgreeWithResultsOnSeveralSources(Engine engine) throws SQLException {
    try (Database db = people(engine);
        Database other = Engine.H2.create()) {
      String sources = "\"sources\": {\"hr\": {\"url\": \"%s\"}, \"sales\": {\"url\": \"%s\"}}";
      Path rules =
          Project.write("rules.json", RULES.formatted(sources.formatted(db.url(), other.url())));
      try (Connection masked = DriverManager.getConnection("jdbc:dxtransform:config=" + rules)) {
        assertThat(column(masked.getMetaData().getSchemas(), "TABLE_SCHEM"))
            .contains("hr", "sales");
        agree(masked, null, "hr", "hr.people");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aViewIsListedWithItsChangedTypes(Engine engine) throws SQLException {
    try (Connection masked = Crm.on(engine).masked(Masking.BUILT_IN);
        PreparedStatement all = masked.prepareStatement("select * from contacts")) {
      String view = engine == Engine.H2 ? "CONTACTS" : "contacts";
      List<Described> listed =
          listed(
              masked.getMetaData().getColumns(masked.getCatalog(), masked.getSchema(), view, "%"));
      assertThat(listed).isEqualTo(described(all.executeQuery().getMetaData()));
      assertThat(listed.get(2).type()).isEqualTo(Types.VARCHAR);
    }
  }

  private static void agree(Connection masked, String catalog, String schema, String from)
      throws SQLException {
    DatabaseMetaData metaData = masked.getMetaData();
    String table;
    try (ResultSet tables = metaData.getTables(catalog, schema, "%", new String[] {"TABLE"})) {
      assertThat(tables.next()).isTrue();
      table = tables.getString("TABLE_NAME");
    }
    List<Described> listed = listed(metaData.getColumns(catalog, schema, table, "%"));
    assertThat(listed)
        .extracting(Described::name)
        .containsExactly("id", "pin", "code", "age", "city", "label");
    assertThat(listed.get(1).textSize()).isGreaterThanOrEqualTo(32);
    assertThat(listed.get(2).textSize()).isGreaterThanOrEqualTo(12);
    assertThat(column(metaData.getColumns(catalog, schema, table, "%"), "IS_NULLABLE").get(3))
        .isEqualTo("yes");
    assertThat(column(metaData.getColumns(catalog, schema, table, "_____"), "COLUMN_NAME"))
        .containsExactly("label");
    assertThat(column(metaData.getIndexInfo(catalog, schema, table, false, true), "COLUMN_NAME"))
        .doesNotContain("secret");
    assertThat(column(metaData.getColumnPrivileges(catalog, schema, table, "%"), "COLUMN_NAME"))
        .doesNotContain("secret");

    for (String sql :
        List.of("select * from " + from, "select * from " + from + " order by lower(pin)")) {
      try (PreparedStatement statement = masked.prepareStatement(sql)) {
        assertThat(described(statement.getMetaData())).as("before %s", sql).isEqualTo(listed);
        ResultSet result = statement.executeQuery();
        assertThat(described(result.getMetaData())).as(sql).isEqualTo(listed);
        assertThat(result.getMetaData().isNullable(4))
            .isNotEqualTo(ResultSetMetaData.columnNoNulls);
        assertThat(Rows.of(result))
            .containsExactly("1|81dc9bdb52d04dc20036dbd8313ed055|000000000077|null|Oslo|no. 1");
      }
    }
  }

  private static List<String> column(ResultSet listing, String label) throws SQLException {
    try (listing) {
      List<String> values = new ArrayList<>();
      while (listing.next()) {
        values.add(String.valueOf(listing.getString(label)).toLowerCase(Locale.ROOT));
      }
      return values;
    }
  }

  private static List<Described> listed(ResultSet listing) throws SQLException {
    try (listing) {
      List<Described> columns = new ArrayList<>();
      while (listing.next()) {
        columns.add(
            new Described(
                listing.getInt("ORDINAL_POSITION"),
                listing.getString("COLUMN_NAME"),
                listing.getInt("DATA_TYPE"),
                listing.getString("TYPE_NAME"),
                listing.getInt("COLUMN_SIZE")));
      }
      return columns;
    }
  }

  private static List<Described> described(ResultSetMetaData result) throws SQLException {
    List<Described> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(
          new Described(
              i,
              result.getColumnLabel(i),
              result.getColumnType(i),
              result.getColumnTypeName(i),
              result.getPrecision(i)));
    }
    return columns;
  }
}
