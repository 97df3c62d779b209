package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates one statement, by filling the holes of a template from {@code statements.txt}. */
final class Statements {
  private static final Pattern HOLE = Pattern.compile("<(?:([abc])\\.)?([a-zA-Z]+)>");

  private final Engine engine;
  private final Dice dice;
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, String> remembered = new HashMap<>();
  private final Expressions expressions;

  /** A statement with holes. */
  record Template(boolean ordered, String text) {
    static List<Template> of(Engine engine) throws IOException {
      return of(engine, "statements.txt");
    }

    static List<Template> of(Engine engine, String file) throws IOException {
      return Resources.lines(file).stream()
          .map(line -> line.split(" +", 3))
          .filter(parts -> Resources.names(parts[0], engine))
          .map(parts -> new Template(parts[1].equals("list"), parts[2]))
          .toList();
    }

    boolean hasRisk() {
      return text.contains(".risk>") || text.contains(".bareRisk>");
    }

    /** Whether it is certain which rows are left if the session cuts the result short. */
    boolean hasFixedFirstRows() {
      return ordered || (text.startsWith("select count(") && !text.contains("group by"));
    }
  }

  private Statements(Engine engine, Dice dice, List<Table> relations, List<String> calls) {
    this.engine = engine;
    this.dice = dice;
    List<Table> favoured = relations.subList(0, Math.min(World.PROTECTED, relations.size()));
    for (String alias : List.of("a", "b", "c")) {
      tables.put(alias, dice.pick(dice.oneIn(2) ? relations : favoured));
    }
    expressions = new Expressions(engine, dice, calls);
  }

  /**
   * Fills a template.
   *
   * @param calls calls of user routines to take the place of the expressions that may fail, or none
   */
  static Query generate(
      Engine engine, Dice dice, List<Table> relations, List<String> calls, Template template) {
    Statements statements = new Statements(engine, dice, relations, calls);
    String sql =
        HOLE.matcher(template.text())
            .replaceAll(
                hole -> Matcher.quoteReplacement(statements.fill(hole.group(1), hole.group(2))));
    return new Query(sql, statements.expressions.parameters(), template.ordered());
  }

  private String fill(String alias, String hole) {
    Table table = tables.get(alias);
    return switch (hole) {
      case "table" -> table.name();
      case "from" -> table.name() + dice.pick(" ", " as ") + alias;
      case "column" -> alias + "." + column(table, column -> true).name();
      case "value" -> expressions.value(alias, column(table, column -> true));
      case "if" -> condition(alias, 2);
      case "risk" -> expressions.risk(alias + ".");
      case "bareRisk" -> expressions.risk("");
      case "key" -> remember(alias, hole, column -> column.family() != Family.JSON);
      case "exact" -> remember(alias, hole, this::hasOneSpelling);
      case "number" -> remember(alias, hole, column -> column.family().isExactNumber());
      case "like" -> alias + "." + alike(table);
      case "id" -> expressions.constant(table.columns().get(0), "" + dice.below(World.ROWS));
      case "direction" ->
          dice.pick("", " desc")
              + (engine.isMySqlFamily() ? "" : dice.pick("", " nulls first", " nulls last"));
      case "page" -> page();
      case "join" -> dice.pick("join", "inner join", "left join", "left outer join", "right join");
      case "setOperator" -> dice.pick("union", "union all", "intersect", "except");
      default -> throw new IllegalArgumentException(hole);
    };
  }

  private Column column(Table table, Predicate<Column> fit) {
    return dice.pick(table.columns().stream().filter(fit).toList());
  }

  private String remember(String alias, String hole, Predicate<Column> fit) {
    return remembered.computeIfAbsent(
        alias + hole, key -> alias + "." + column(tables.get(alias), fit).name());
  }

  /** Whether equal values are the same, so that it does not matter which one stands for a group. */
  private boolean hasOneSpelling(Column column) {
    return switch (column.family()) {
      case TEXT ->
          engine.isMySqlFamily() ? column.name().equals("pin") : !column.name().equals("c_blind");
      case JSON -> false;
      default -> !column.type().equals("numeric");
    };
  }

  /** A column that compares with those that other tables give for the same statement. */
  private String alike(Table table) {
    Family family =
        Family.valueOf(
            remembered.computeIfAbsent("family", key -> dice.pick("TEXT", "TEXT", "INTEGER")));
    return column(table, column -> column.family() == family).name();
  }

  private String condition(String alias, int depth) {
    Table table = tables.get(alias);
    return switch (dice.below(depth == 0 ? 7 : 10)) {
      case 0, 1 -> expressions.risk(alias + ".") + " > " + dice.below(9);
      case 2 -> alias + ".id " + dice.pick("=", "<", ">", "<>") + " " + fill(alias, "id");
      case 7, 8 -> condition(alias, depth - 1) + " and " + condition(alias, depth - 1);
      case 9 ->
          dice.pick("(", "not (")
              + condition(alias, depth - 1)
              + " or "
              + condition(alias, depth - 1)
              + ")";
      default -> expressions.test(alias, column(table, column -> true));
    };
  }

  private String page() {
    int limit = dice.below(12);
    int offset = dice.below(12);
    return dice.pick(
        "",
        "limit " + limit,
        "limit " + limit + " offset " + offset,
        engine.isMySqlFamily()
            ? "limit " + offset + ", " + limit
            : "offset " + offset + " rows fetch first " + limit + " rows only");
  }
}
