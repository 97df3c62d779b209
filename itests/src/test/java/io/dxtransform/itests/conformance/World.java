package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One seed's tables, rules and views, in a source and in its transformed copy.
 *
 * <p>Every relation has the same first columns. In the rows that each chain hides, and only there,
 * {@code digits} is no number, {@code divisor} is zero and {@code factor} overflows when doubled. A
 * {@code pin} is a number only once it is masked.
 */
final class World implements AutoCloseable {
  static final int ROWS = 40;

  private static final List<Column> FIRST =
      List.of(
          new Column("id", "integer", Family.INTEGER),
          new Column("peer", "integer", Family.INTEGER),
          new Column("state", "varchar(8)", Family.TEXT, "gone", "in use"),
          new Column("digits", "varchar(12)", Family.TEXT, "7"),
          new Column("divisor", "integer", Family.INTEGER, "0"),
          new Column("factor", "bigint", Family.INTEGER, "1"),
          new Column("pin", "varchar(12)", Family.TEXT, "7"));
  private static final int MORE_COLUMNS = 10;

  private final Dice dice;
  private final Database source;
  private final Database copy;
  private final List<Table> relations = new ArrayList<>();
  private final StringBuilder description = new StringBuilder();
  private final Trial trial;

  World(Dice dice, Database source, Database copy) throws SQLException {
    this.dice = dice;
    this.source = source;
    this.copy = copy;
    inBoth(Columns.preparation(source.engine()));
    List<Table> tables =
        List.of(
            table("people", "id", true),
            table("orders", dice.pick("id", "peer, id", ""), true),
            table("towns", "id", false));
    Map<String, List<String>> chains = new LinkedHashMap<>();
    for (Table table : tables.subList(0, 2)) {
      chains.put(
          table.name(),
          Chains.generate(dice, table.columns().subList(FIRST.size(), table.columns().size())));
    }
    Path rules = Project.write("rules.json", Chains.rules(source, chains));
    description.append("rules: ").append(rules);
    trial = new Trial(source, rules, copy);
    for (Table table : tables) {
      relations.add(Copy.make(table, source, trial.inJvm(), copy));
    }
    inBoth(
        "create index people_peer on people (peer)",
        "create index orders_digits on orders (digits)");
    addViews(tables.get(0), relations.get(0));
  }

  private Table table(String name, String key, boolean isProtected) throws SQLException {
    List<Column> columns = new ArrayList<>(FIRST);
    List<Column> unused = new ArrayList<>(Columns.of(source.engine()));
    for (int i = 0; i < MORE_COLUMNS; i++) {
      columns.add(unused.remove(dice.below(unused.size())));
    }
    List<List<String>> rows = new ArrayList<>();
    for (int id = 1; id <= ROWS; id++) {
      boolean hidden = isProtected && dice.oneIn(5);
      List<String> row = new ArrayList<>(List.of("" + id, "" + dice.below(ROWS)));
      row.addAll(
          hidden
              ? List.of("gone", Trial.SECRET + id, "0", "" + Long.MAX_VALUE)
              : List.of(
                  "in use", "" + dice.below(ROWS), "" + (1 + dice.below(5)), "" + dice.below(5)));
      row.add((isProtected ? Trial.SECRET : "") + (hidden ? Trial.SECRET : dice.below(ROWS)));
      for (Column column : columns.subList(FIRST.size(), columns.size())) {
        row.add(dice.oneIn(6) ? null : dice.pick(column.samples()));
      }
      rows.add(row);
    }
    Table table = new Table(name, columns, key);
    table.create(source, rows.iterator());
    description.append(table.definition()).append('\n');
    return table;
  }

  /**
   * A view on the table, and a view that joins that one. They name columns that both sides have.
   */
  private void addViews(Table stored, Table copied) throws SQLException {
    List<Column> columns =
        copied.columns().stream()
            .filter(column -> stored.column(column.name()).isPresent())
            .toList();
    String list =
        columns.stream().map(column -> "p." + column.name()).collect(Collectors.joining(", "));
    inBoth(
        "create view some_people as select "
            + list
            + " from people p where p.id <> 3 and p.pin <> '5'",
        "create view buyers as select "
            + list
            + " from some_people p left join orders o on o.id = p.peer where o.id is null or o.pin <> p.pin");
    relations.add(new Table("some_people", columns, ""));
    relations.add(new Table("buyers", columns, ""));
  }

  private void inBoth(String... statements) throws SQLException {
    source.execute(statements);
    copy.execute(statements);
  }

  /** The copy's tables and views. The first two are the protected tables. */
  List<Table> relations() {
    return relations;
  }

  Trial trial() {
    return trial;
  }

  @Override
  public String toString() {
    return source + ", copied to " + copy.name() + "\n" + description;
  }

  @Override
  public void close() throws SQLException {
    trial.close();
  }
}
