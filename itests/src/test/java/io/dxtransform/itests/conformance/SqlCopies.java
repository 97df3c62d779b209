package io.dxtransform.itests.conformance;

import static io.dxtransform.itests.conformance.Chains.builtIn;
import static io.dxtransform.itests.conformance.Chains.paras;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The relations of a {@link World} whose copy plain SQL makes, so that the driver has no part in
 * what is expected of generated columns, views with rules and {@code dx_where}.
 */
final class SqlCopies {
  private static final String FIRST_NAMES = "id, peer, state, digits, divisor, factor, pin";

  private final Dice dice;
  private final Engine engine;
  private final Database source;
  private final Database copy;
  private final Owner owner;
  private final Map<String, List<String>> chains = new LinkedHashMap<>();
  private final List<Column> accounts = new ArrayList<>(World.FIRST);
  private final StringBuilder description = new StringBuilder();

  SqlCopies(Dice dice, Database source, Database copy, Owner owner) throws SQLException {
    this.dice = dice;
    this.engine = source.engine();
    this.source = source;
    this.copy = copy;
    this.owner = owner;
    create(new Table("plain", World.FIRST, "id"), false);
    create(new Table("cards", World.FIRST, "id"), true);
    String hiding =
        dice.oneIn(2) ? Chains.where(dice) : builtIn("dx_filter", "state", paras("=", "gone"));
    chains.put("cards*", List.of(hiding, Chains.maskingPin()));
    makeAccounts();
    makeViews();
  }

  private void create(Table table, boolean isProtected) throws SQLException {
    List<List<String>> rows = World.rows(dice, table.columns(), isProtected);
    table.create(source, rows.iterator());
    table.create(copy, rows.iterator());
    if (isProtected) {
      owner.inCopy("delete from " + table.name() + " where state = 'gone'");
      owner.inCopy("update " + table.name() + " set pin = substring(pin, 7)");
    }
  }

  private void makeAccounts() throws SQLException {
    accounts.add(new Column("note", "varchar(24)", Family.TEXT, "Ann", "it's", "张三", "12", ""));
    accounts.add(new Column("amount", "integer", Family.INTEGER, "0", "7", "12", "1999"));
    create(new Table("accounts", accounts, dice.pick("id", "")), true);
    owner.inSource("update accounts set note = " + concat("'" + Trial.SECRET + "'", "note"));
    owner.inCopy("update accounts set amount = amount - mod(amount, 10)");
    chains.put(
        "accounts",
        dice.shuffled(
            List.of(
                Chains.where(dice),
                Chains.maskingPin(),
                // Both take the marker off, but only the first has a SQL form.
                dice.oneIn(2)
                    ? builtIn("dx_replace", "note", paras(0, Trial.SECRET.length(), ""))
                    : builtIn("dx_regex", "note", paras("^.{6}", "")),
                builtIn("dx_bucket", "amount", paras(10)),
                builtIn("dx_replace", "g_own", paras(0, Trial.SECRET.length(), "#")))));

    addGenerated(text("g_upper"), "upper(pin)");
    addGenerated(text("g_joined"), concat("note", "digits"));
    addGenerated(text("g_unchanged"), "lower(digits)");
    addGenerated(number("g_next"), "peer + 1");
    addGenerated(number("g_sum"), "amount + peer");
    addGenerated(number("g_length"), "char_length(note)");
    if (engine.isMySqlFamily()) {
      addGenerated(text("g_nested"), "lower(g_upper)");
    }

    // Its own step runs on what the source computes from the raw pin.
    Column own = text("g_own");
    generateInSource(own, "lower(pin)", storage());
    owner.inCopy("alter table accounts add column " + own.definition());
    owner.inCopy("update accounts set g_own = " + concat("'#'", "pin"));

    if (hasVirtualColumns()) {
      // These cannot be computed from a raw pin, or in a hidden row.
      String integer = engine.isMySqlFamily() ? "signed" : "integer";
      addGenerated(number("g_pin"), "cast(pin as " + integer + ")", " virtual");
      addGenerated(number("g_digits"), "cast(digits as " + integer + ")", " virtual");
    }
  }

  private void addGenerated(Column column, String expression) throws SQLException {
    addGenerated(column, expression, storage());
  }

  private void addGenerated(Column column, String expression, String storage) throws SQLException {
    owner.inCopy(generateInSource(column, expression, storage));
  }

  /** Returns the statement that added the column. */
  private String generateInSource(Column column, String expression, String storage)
      throws SQLException {
    String sql =
        "alter table accounts add column %s generated always as (%s)%s"
            .formatted(column.definition(), expression, storage);
    inSource(sql);
    accounts.add(column);
    return sql;
  }

  private String storage() throws SQLException {
    if (engine == Engine.H2) {
      return "";
    }
    return dice.oneIn(2) && hasVirtualColumns() ? " virtual" : " stored";
  }

  private boolean hasVirtualColumns() throws SQLException {
    return engine == Engine.POSTGRES
        ? owner.source().getMetaData().getDatabaseMajorVersion() >= 18
        : engine.isMySqlFamily();
  }

  /** In the copy, the definition of the view {@code ruled} does the work of its chain. */
  private void makeViews() throws SQLException {
    String from = " from " + dice.pick("accounts", "cards", "cards_view", "plain");
    String masked = concat("'1'", "substring(pin, 2)");
    owner.inBoth("create view cards_view as select * from cards where id <> 5");
    inSource("create view ruled as select " + FIRST_NAMES + from);
    owner.inCopy(
        "create view ruled as select %s as pin%s where peer >= 5"
            .formatted(
                FIRST_NAMES.replace(
                    "pin", engine.isMySqlFamily() ? masked : "cast(" + masked + " as varchar)"),
                from));
    owner.inBoth("create view over_ruled as select * from ruled where id <> 6");
    chains.put(
        "ruled",
        List.of(
            dice.oneIn(2) ? Chains.where("peer >= 5") : builtIn("dx_filter", "peer", paras("<", 5)),
            builtIn("dx_replace", "pin", paras(0, 1, "1"))));
  }

  private void inSource(String sql) throws SQLException {
    owner.inSource(sql);
    description.append(sql).append('\n');
  }

  /** NULL if either part is. */
  private String concat(String left, String right) {
    return (engine.isMySqlFamily() ? "concat(%s, %s)" : "%s || %s").formatted(left, right);
  }

  private static Column text(String name) {
    return new Column(name, "varchar(40)", Family.TEXT, "7", "12", "#7", "Ann7");
  }

  private static Column number(String name) {
    return new Column(name, "integer", Family.INTEGER, "2", "7", "12");
  }

  /** The chains, by their keys in a rules file. */
  Map<String, List<String>> chains() {
    return chains;
  }

  /** The table with generated columns. */
  Table accounts() {
    return new Table("accounts", accounts, "");
  }

  /** A view with a rule, a view over it, and one that the key of its table's rule also matches. */
  List<Table> views() {
    return List.of("ruled", "over_ruled", "cards_view").stream()
        .map(name -> new Table(name, World.FIRST, ""))
        .toList();
  }

  @Override
  public String toString() {
    return description.toString();
  }
}
