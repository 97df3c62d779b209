package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** TPC-H's tables and queries, from Trino's library, with rules for three of the tables. */
public final class Tpch {
  public static final int QUERIES = 22;

  private static final Map<String, String> COMPOUND_KEYS =
      Map.of("lineitem", "l_orderkey, l_linenumber", "partsupp", "ps_partkey, ps_suppkey");
  private static final List<String> FOREIGN_KEYS =
      List.of(
          "lineitem (l_partkey, l_suppkey)",
          "lineitem (l_suppkey)",
          "orders (o_custkey)",
          "partsupp (ps_suppkey)",
          "customer (c_nationkey)",
          "supplier (s_nationkey)");

  private Tpch() {}

  /** Makes the eight tables, with their indexes and statistics, and the view of query 15. */
  public static void load(Database db, double scale) throws IOException, SQLException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      fill(db, table, scale);
    }
    finish(db);
  }

  /** The same for the transformed copy, whose protected tables come through a masked connection. */
  public static void copy(Database source, Connection inJvm, Database target, double scale)
      throws IOException, SQLException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      if (chains().containsKey(table.getTableName())) {
        Copy.make(definition(table), source, inJvm, target);
      } else {
        fill(target, table, scale);
      }
    }
    finish(target);
  }

  /** The text of a rules file with masks and filters on customer, supplier and orders. */
  public static String rules(Database db) {
    return Chains.rules(db, chains());
  }

  /** A query from 1 to 22, in SQL that PostgreSQL and MariaDB both run. */
  public static String query(int number) throws IOException {
    List<String> statements = statements(number);
    return statements.get(statements.size() - 1);
  }

  private static Map<String, List<String>> chains() {
    String md5 = Chains.paras("md5", "toLowerCase");
    String phone = Chains.paras(3, 8, "***-***-");
    return Map.of(
        "customer",
        List.of(
            Chains.builtIn("dx_filter", "c_acctbal", Chains.paras("<", -500)),
            Chains.builtIn("dx_digest", "c_name", md5),
            Chains.builtIn("dx_replace", "c_phone", phone),
            Chains.builtIn("dx_mask", "c_address", "\"keepFirst\": 4"),
            Chains.builtIn("dx_bucket", "c_acctbal", Chains.paras(10))),
        "supplier",
        List.of(
            Chains.builtIn("dx_filter", "s_acctbal", Chains.paras("<", -500)),
            Chains.builtIn("dx_digest", "s_name", md5),
            Chains.builtIn("dx_replace", "s_phone", phone),
            Chains.builtIn("dx_substr", "s_address", Chains.paras(0, 5))),
        "orders",
        List.of(
            Chains.builtIn("dx_filter", "o_orderpriority", Chains.paras("=", "5-LOW")),
            Chains.builtIn("dx_mask", "o_clerk", "\"after\": \"#\""),
            Chains.builtIn("dx_substr", "o_comment", Chains.paras(0, 60)),
            Chains.builtIn("dx_bucket", "o_totalprice", Chains.paras(100))));
  }

  private static List<String> statements(int number) throws IOException {
    String sql =
        Resources.text(TpchTable.class, "queries/q" + number + ".sql")
            .replaceAll("(?m)^--.*", "")
            .replaceAll("(?i)decimal '([\\d.]+)'", "$1")
            // MariaDB takes no list of columns after a subquery's alias.
            .replaceAll(
                "(?s)(count\\(o_orderkey\\))(.*c_orders) \\(c_custkey, c_count\\)",
                "$1 AS c_count$2");
    return Arrays.stream(sql.split(";"))
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .toList();
  }

  private static <E extends TpchEntity> void fill(Database db, TpchTable<E> table, double scale)
      throws SQLException {
    Stream<List<String>> rows =
        StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
            .map(row -> List.of(row.toLine().split("\\|")));
    definition(table).create(db, rows.iterator());
  }

  private static void finish(Database db) throws IOException, SQLException {
    List<String> statements = new ArrayList<>();
    for (String key : FOREIGN_KEYS) {
      statements.add("create index foreign" + statements.size() + " on " + key);
    }
    for (TpchTable<?> table : TpchTable.getTables()) {
      statements.add(
          (db.engine() == Engine.POSTGRES ? "analyze " : "analyze table ") + table.getTableName());
    }
    statements.add(statements(15).get(0));
    db.execute(statements.toArray(String[]::new));
  }

  private static Table definition(TpchTable<?> table) {
    List<Column> columns = table.getColumns().stream().map(Tpch::column).toList();
    return new Table(
        table.getTableName(),
        columns,
        COMPOUND_KEYS.getOrDefault(table.getTableName(), columns.get(0).name()));
  }

  private static Column column(TpchColumn<?> column) {
    String name = column.getColumnName();
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> new Column(name, "integer", Family.INTEGER);
      case DOUBLE -> new Column(name, "numeric(15, 2)", Family.DECIMAL);
      case DATE -> new Column(name, "date", Family.DATE);
      case VARCHAR ->
          new Column(
              name, "varchar(" + column.getType().getPrecision().orElseThrow() + ")", Family.TEXT);
    };
  }
}
