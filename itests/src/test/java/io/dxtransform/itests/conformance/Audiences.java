package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One seed's source and {@link Policy}, with several logins. Each has a copy of its own, and their
 * sessions are open side by side, so that a plan or a chain that one took from another shows.
 */
final class Audiences implements AutoCloseable {
  private static final int TYPED_COLUMNS = 5;

  private final Dice dice;
  private final Database source;
  private final List<Table> tables = new ArrayList<>();
  private final List<List<List<String>>> rows = new ArrayList<>();
  private final List<Table> relations = new ArrayList<>();
  private final List<Database> copies = new ArrayList<>();
  private final List<Trial> trials = new ArrayList<>();
  private final Path rules;

  Audiences(Dice dice, Database source, boolean denyByDefault) throws SQLException {
    this.dice = dice;
    this.source = source;
    List<Database> logins = new ArrayList<>();
    for (int i = 0; i < Policy.LOGINS; i++) {
      logins.add(Login.seeingDefinitions(source.engine()).create(source));
    }
    addTable("people", "id", true);
    addTable("orders", dice.pick("id", "peer, id", ""), true);
    addTable("towns", "id", false);
    // Some logins lack the spare column, so the views leave it out.
    List<Column> viewed =
        tables.get(0).columns().stream().filter(column -> !column.name().equals("spare")).toList();
    relations.addAll(tables);
    relations.add(new Table("some_people", viewed, ""));
    relations.add(new Table("buyers", viewed, ""));

    Policy policy = new Policy(dice, tables, denyByDefault);
    List<String> names = logins.stream().map(Database::user).toList();
    rules = Project.write("rules.json", policy.toJson(source.schema(), names));
    fill(source, List.of(), viewed);
    for (int i = 0; i < Policy.LOGINS; i++) {
      List<String> transformation = new ArrayList<>();
      for (Table table : tables) {
        transformation.addAll(policy.transformation(table, i));
      }
      Database copy = source.engine().create();
      copies.add(copy);
      fill(copy, transformation, viewed);
      Trial trial = new Trial(logins.get(i), rules, copy);
      trial.describe("as " + names.get(i));
      trials.add(trial);
    }
  }

  private void addTable(String name, String key, boolean hasHiddenRows) {
    List<Column> columns = new ArrayList<>(World.FIRST);
    columns.addAll(Policy.COLUMNS);
    columns.addAll(dice.shuffled(Columns.of(source.engine())).subList(0, TYPED_COLUMNS));
    if (hasHiddenRows) {
      columns.add(Policy.SSN);
    }
    rows.add(World.rows(dice, columns, hasHiddenRows));
    tables.add(new Table(name, columns, key));
  }

  private void fill(Database db, List<String> transformation, List<Column> viewed)
      throws SQLException {
    Engine engine = db.engine();
    db.execute(Columns.preparation(engine));
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).create(db, rows.get(i).iterator());
    }
    List<String> statements = new ArrayList<>();
    if (engine.isMySqlFamily()) {
      // Admits the zero dates that the tables hold.
      statements.add("set sql_mode = 'STRICT_ALL_TABLES'");
    }
    statements.addAll(transformation);
    statements.add("create index people_peer on people (peer)");
    statements.addAll(World.views(viewed));
    db.execute(statements.toArray(String[]::new));
  }

  /** The raw tables, and then the views. */
  List<Table> relations() {
    return relations;
  }

  /** The sessions of each login. */
  List<Trial> trials() {
    return trials;
  }

  @Override
  public String toString() {
    return tables.stream()
        .map(Table::definition)
        .collect(Collectors.joining("\n", source + "\n", "\nrules: " + rules));
  }

  @Override
  public void close() throws SQLException {
    for (Trial trial : trials) {
      trial.close();
    }
    for (Database copy : copies) {
      copy.close();
    }
  }
}
