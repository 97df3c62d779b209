package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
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

  /** How many protected tables {@link #relations} starts with. */
  static final int PROTECTED = 3;

  static final List<Column> FIRST =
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
  private final Login login;
  private final Database reader;
  private final Owner owner;
  private final Path rules;
  private final List<Table> relations = new ArrayList<>();
  private final PseudonymTables pseudonyms;
  private final StringBuilder description = new StringBuilder();
  private final List<Trial> trials = new ArrayList<>();

  World(long seed, Database source, Database copy) throws SQLException {
    this.dice = new Dice(seed);
    this.source = source;
    this.copy = copy;
    login = Login.of(source.engine(), seed);
    reader = login.create(source);
    owner = Owner.of(source, copy);
    owner.inBoth(Columns.preparation(source.engine()));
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
    SqlCopies sqlCopies = new SqlCopies(dice, source, copy, owner);
    chains.putAll(sqlCopies.chains());
    pseudonyms = new PseudonymTables(dice, source, copy);
    chains.putAll(pseudonyms.chains());
    rules = Project.write("rules.json", Chains.rules(source, chains));
    description.append(sqlCopies).append(pseudonyms).append("rules: ").append(rules);
    connect("");
    for (Table table : tables) {
      relations.add(Copy.make(table, source, trial().inJvm(), copy));
    }
    relations.add(PROTECTED - 1, sqlCopies.accounts());
    owner.inBoth(
        "create index people_peer on people (peer)",
        "create index orders_digits on orders (digits)");
    addViews(tables.get(0), relations.get(0));
    relations.addAll(sqlCopies.views());
  }

  private Table table(String name, String key, boolean isProtected) throws SQLException {
    List<Column> columns = new ArrayList<>(FIRST);
    List<Column> unused = new ArrayList<>(Columns.of(source.engine()));
    for (int i = 0; i < MORE_COLUMNS; i++) {
      columns.add(unused.remove(dice.below(unused.size())));
    }
    Table table = new Table(name, columns, key);
    table.create(source, rows(dice, columns, isProtected).iterator());
    description.append(table.definition()).append('\n');
    return table;
  }

  /** Raw rows for columns that start with {@link #FIRST}. */
  static List<List<String>> rows(Dice dice, List<Column> columns, boolean isProtected) {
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
    return rows;
  }

  /**
   * A view on the table, and a view that joins that one. They name columns that both sides have.
   */
  private void addViews(Table stored, Table copied) throws SQLException {
    List<Column> columns =
        copied.columns().stream()
            .filter(column -> stored.column(column.name()).isPresent())
            .toList();
    owner.inBoth(views(columns));
    relations.add(new Table("some_people", columns, ""));
    relations.add(new Table("buyers", columns, ""));
  }

  /** The statements that make the views {@code some_people} and {@code buyers}. */
  static List<String> views(List<Column> columns) {
    String list =
        columns.stream().map(column -> "p." + column.name()).collect(Collectors.joining(", "));
    return List.of(
        "create view some_people as select "
            + list
            + " from people p where p.id <> 3 and p.pin <> '5'",
        "create view buyers as select "
            + list
            + " from some_people p left join orders o on o.id = p.peer where o.id is null or o.pin <> p.pin");
  }

  /** The copy's tables and views. */
  List<Table> relations() {
    return relations;
  }

  /** The copy's tables that {@code pseudonyms.txt} reads. */
  List<Table> pseudonymTables() {
    return pseudonyms.tables();
  }

  Engine engine() {
    return source.engine();
  }

  Dice dice() {
    return dice;
  }

  Owner owner() {
    return owner;
  }

  /** Whether the driver's user may read the definitions of views and routines. */
  boolean showsDefinitions() {
    return login.seesDefinitions(engine());
  }

  /** The first sessions. */
  Trial trial() {
    return trials.get(0);
  }

  /** New sessions, with more of the real driver's options. They end with this world. */
  Trial connect(String options) throws SQLException {
    Trial trial = new Trial(reader, rules, copy, options);
    trial.describe(options);
    trials.add(trial);
    if (Trial.THROUGH_GATEWAY && engine() != Engine.H2) {
      trial.addGateway(reader);
    }
    return trial;
  }

  List<String> faults() {
    return trials.stream().flatMap(trial -> trial.faults().stream()).toList();
  }

  @Override
  public String toString() {
    return source + " as " + login + ", copied to " + copy.name() + "\n" + description;
  }

  @Override
  public void close() throws SQLException {
    try (owner) {
      for (Trial trial : trials) {
        trial.close();
      }
    }
  }
}
