package io.dxtransform.itests.conformance;

import static io.dxtransform.itests.conformance.Chains.json;
import static io.dxtransform.itests.conformance.Chains.paras;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Generated rules with roles, and the plain SQL that turns a raw table into one login's copy. The
 * driver has no part in that SQL: this class reads the manual's rules on {@code except}, patterns
 * and {@code denyByDefault} a second time.
 */
final class Policy {
  static final int LOGINS = 3;

  /** The columns that the steps work on, which each table has after {@link World#FIRST}. */
  static final List<Column> COLUMNS =
      List.of(
          text("region", "north", "o'south", "east"),
          text("home_phone", "13812345678", "555 0100", "张三丰"),
          text("work_phone", "13900001111", "555 0199", "12"),
          text("note", "a", "it's", "for north", ""),
          text("spare", "a", "12"),
          new Column("amount", "integer", Family.INTEGER, "0", "7", "12", "20", "1999"));

  /** Holds the marker. Only a mask that nobody lifts, or {@code denyByDefault}, keeps it back. */
  static final Column SSN = text("ssn", Trial.SECRET);

  /** Has no variables, so each step that needs one is lifted for it. */
  private static final String EVERYWHERE = "everywhere";

  private static final List<String> LIFTING = List.of("support", "finance", "north");
  private static final Map<String, Variables> VARIABLES =
      Map.of("north", new Variables("north", 7), "south", new Variables("o'south", 12));

  private record Variables(String region, int least) {
    String regionInSql() {
      return "'" + region.replace("'", "''") + "'";
    }
  }

  /**
   * A step, and its effect as a statement in which {@code <t>} is the table and {@code <c>} each
   * column that the patterns match.
   */
  private record Step(
      String name,
      List<String> patterns,
      String more,
      List<String> except,
      Function<Variables, String> effect) {
    boolean masks() {
      return !List.of("dx_filter", "dx_where", "dx_default").contains(name);
    }

    String toJson() {
      String column = patterns.size() == 1 ? json(patterns.get(0)) : array(patterns);
      String parameter =
          Stream.of(patterns.isEmpty() ? "" : "\"column\": " + column, more)
              .filter(part -> !part.isEmpty())
              .collect(Collectors.joining(", "));
      return "{\"name\": %s, \"parameter\": {%s}%s}"
          .formatted(json(name), parameter, member("except", except));
    }
  }

  private record Entry(String key, List<String> show, List<String> except, List<Step> steps) {}

  private final Dice dice;
  private final boolean denyByDefault;
  private final List<List<String>> rolesOfLogins = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();

  /**
   * Makes rules for these tables. The last one holds no marker, so a role may lift its whole entry.
   */
  Policy(Dice dice, List<Table> tables, boolean denyByDefault) {
    this.dice = dice;
    this.denyByDefault = denyByDefault;
    rolesOfLogins.add(List.of("south"));
    rolesOfLogins.add(List.of("north", dice.pick("support", "finance")));
    rolesOfLogins.add(List.of(EVERYWHERE, dice.pick("support", "finance")));
    for (Table table : tables) {
      boolean hasHiddenRows = table != tables.get(tables.size() - 1);
      List<Step> steps = new ArrayList<>();
      for (int left = 2 + dice.below(5); left > 0; left--) {
        steps.add(anyStep(table));
      }
      if (hasHiddenRows) {
        steps.add(fixed("dx_filter", "state", paras("=", "gone"), delete("state = 'gone'")));
        steps.add(fixed("dx_substr", "pin", paras(6, 9), update("substring(pin, 7)")));
      }
      if (hasHiddenRows && !denyByDefault) {
        steps.add(fixed("dx_mask", SSN.name(), "", update("repeat('*', char_length(<c>))")));
      }
      if (dice.oneIn(3)) {
        steps.add(liftable("dx_hide", List.of("spare"), "", "alter table <t> drop column <c>"));
      }
      List<String> except = hasHiddenRows ? List.of() : List.of(dice.pick(LIFTING));
      entries.add(new Entry(table.name(), show(table), except, dice.shuffled(steps)));
    }
    // This key also matches the views, on which its steps must not run again.
    entries.add(
        dice.below(entries.size() + 1),
        new Entry("*", List.of(), someOf(LIFTING), List.of(phoneStep())));
  }

  private Step anyStep(Table table) {
    List<Column> typed = table.columns().stream().filter(c -> c.name().startsWith("c_")).toList();
    return switch (dice.below(10)) {
      case 0 ->
          withVariable(
              "dx_filter",
              List.of("region"),
              paras("!=", "${region}"),
              own -> delete("region is null or region <> " + own.regionInSql()));
      case 1 ->
          withVariable(
              "dx_where",
              List.of(),
              paras("amount >= ${least} or region = '${region}'"),
              own ->
                  delete(
                      "(amount >= %d or region = %s) is not true"
                          .formatted(own.least(), own.regionInSql())));
      case 2 ->
          withVariable(
              "dx_const", List.of("note"), paras("${region}"), own -> update(own.regionInSql()));
      case 3 -> liftable("dx_filter", List.of("amount"), paras("=", 10), delete("amount = 10"));
      case 4 -> liftable("dx_bucket", List.of("am*"), paras(10), update("<c> - mod(<c>, 10)"));
      case 5 -> liftable("dx_default", List.of("note"), paras("-"), update("coalesce(<c>, '-')"));
      case 6 ->
          liftable(
              "dx_const", List.of(dice.pick(typed).name()), paras((Object) null), update("null"));
      default -> phoneStep();
    };
  }

  /** The marks differ, so the result tells which steps ran, in which order and how often. */
  private Step phoneStep() {
    List<String> patterns =
        List.of(
            dice.pick("*_phone", "*PHONE", "home*", "w*_*e", "home_phone,work_phone", "work_phone")
                .split(","));
    String mark = dice.pick("##", "@@", "%%");
    String marked =
        update("case when <c> is not null then concat('" + mark + "', substring(<c>, 2)) end");
    return switch (dice.below(4)) {
      case 0 -> liftable("dx_mask", patterns, "", update("repeat('*', char_length(<c>))"));
      // This one has no SQL form.
      case 1 -> liftable("dx_regex", patterns, paras("^.", mark), marked);
      default -> liftable("dx_replace", patterns, paras(0, 1, mark), marked);
    };
  }

  private static Step fixed(String name, String column, String more, String effect) {
    return new Step(name, List.of(column), more, List.of(), own -> effect);
  }

  private Step liftable(String name, List<String> patterns, String more, String effect) {
    return new Step(name, patterns, more, someOf(LIFTING), own -> effect);
  }

  private Step withVariable(
      String name, List<String> patterns, String more, Function<Variables, String> effect) {
    List<String> except = new ArrayList<>(someOf(LIFTING));
    except.add(EVERYWHERE);
    return new Step(name, patterns, more, except, effect);
  }

  /** Statements need the first columns to join, and to fail only on what is hidden. */
  private List<String> show(Table table) {
    if (!denyByDefault) {
      return List.of();
    }
    List<String> show = new ArrayList<>(List.of("id", "p*", "DI*", "factor"));
    show.addAll(someOf(List.of("state", "region", "*phone", "note", "spare", "amount", "c_*")));
    show.addAll(
        someOf(
            table.columns().stream().map(Column::name).filter(n -> n.startsWith("c_")).toList()));
    return show;
  }

  private List<String> someOf(List<String> choices) {
    return choices.stream().filter(choice -> dice.oneIn(3)).toList();
  }

  /** The statements that turn a raw table into the copy of the login with this number. */
  List<String> transformation(Table table, int login) {
    List<String> roles = rolesOfLogins.get(login);
    Variables own = VARIABLES.get(roles.get(0));
    List<String> readable = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    List<String> drops = new ArrayList<>();
    for (Entry entry : entries) {
      if (!matches(entry.key(), table.name())) {
        continue;
      }
      readable.addAll(columns(table, entry.show()));
      for (Step step : entry.steps()) {
        List<String> columns = columns(table, step.patterns());
        if (step.masks()) {
          readable.addAll(columns);
        }
        if (!Collections.disjoint(roles, entry.except())
            || !Collections.disjoint(roles, step.except())) {
          continue;
        }
        String effect = step.effect().apply(own);
        if (step.name().equals("dx_where")) {
          statements.add(0, effect);
        }
        for (String column : columns) {
          (step.name().equals("dx_hide") ? drops : statements).add(effect.replace("<c>", column));
        }
      }
    }
    for (Column column : table.columns()) {
      if (denyByDefault && !readable.contains(column.name())) {
        statements.add(update("null").replace("<c>", column.name()));
      }
    }
    statements.addAll(drops);
    return statements.stream().map(sql -> sql.replace("<t>", table.name())).toList();
  }

  private static List<String> columns(Table table, List<String> patterns) {
    return table.columns().stream()
        .map(Column::name)
        .filter(name -> patterns.stream().anyMatch(pattern -> matches(pattern, name)))
        .toList();
  }

  private static boolean matches(String pattern, String name) {
    return Pattern.matches("(?i)" + pattern.replace("*", ".*"), name);
  }

  /** The rules file, for tables in this schema and for logins of these names. */
  String toJson(String schema, List<String> logins) {
    List<String> roles = new ArrayList<>();
    for (String role : List.of("support", "finance", "north", "south", EVERYWHERE)) {
      List<String> members =
          logins.stream()
              .filter(login -> rolesOfLogins.get(logins.indexOf(login)).contains(role))
              .toList();
      Variables own = VARIABLES.get(role);
      String vars =
          own == null
              ? ""
              : ", \"vars\": {\"region\": %s, \"least\": %d}"
                  .formatted(json(own.region()), own.least());
      roles.add("%s: {\"members\": %s%s}".formatted(json(role), array(members), vars));
    }
    List<String> tables = new ArrayList<>();
    for (Entry entry : entries) {
      tables.add(
          "%s: {\"transformer\": [\n  %s]%s%s}"
              .formatted(
                  json(schema + "." + entry.key()),
                  entry.steps().stream().map(Step::toJson).collect(Collectors.joining(",\n  ")),
                  member("show", entry.show()),
                  member("except", entry.except())));
    }
    return "{\"denyByDefault\": %s,\n\"roles\": {\n%s},\n\"tables\": {\n%s}}"
        .formatted(denyByDefault, String.join(",\n", roles), String.join(",\n", tables));
  }

  private static String member(String key, List<String> values) {
    return values.isEmpty() ? "" : ", " + json(key) + ": " + array(values);
  }

  private static String array(List<String> values) {
    return values.stream().map(Chains::json).collect(Collectors.joining(", ", "[", "]"));
  }

  private static String update(String value) {
    return "update <t> set <c> = " + value;
  }

  private static String delete(String condition) {
    return "delete from <t> where " + condition;
  }

  private static Column text(String name, String... samples) {
    return new Column(name, "varchar(40)", Family.TEXT, samples);
  }
}
