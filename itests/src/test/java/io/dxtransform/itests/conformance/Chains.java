package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Generates a table's chain, as the JSON of its steps. */
final class Chains {
  private static final String[] TEXTS = {
    "*", "****", "xy", "某", "😀", " ", "'", "\\", "?", "%", "A"
  };

  private final Dice dice;
  private final List<Column> columns;
  private final List<String> steps = new ArrayList<>();

  /** One step without a SQL form stages its whole table, so most chains leave those steps out. */
  private final boolean jvmOnlySteps;

  private Chains(Dice dice, List<Column> columns) {
    this.dice = dice;
    this.columns = new ArrayList<>(columns);
    jvmOnlySteps = dice.oneIn(3);
  }

  /** Steps on some of the given columns, beside those that hide what {@link World} holds secret. */
  static List<String> generate(Dice dice, List<Column> columns) {
    Chains chains = new Chains(dice, columns);
    for (int left = 2 + dice.below(7); left > 0; left--) {
      chains.addStep();
    }
    List<String> steps = chains.steps;
    steps.add(dice.below(steps.size() + 1), chains.hidingRows());
    steps.add(dice.below(steps.size() + 1), maskingPin());
    return steps;
  }

  static String maskingPin() {
    return builtIn("dx_substr", "pin", paras(Trial.SECRET.length(), 9));
  }

  /** A step that keeps the rows that {@link World} does not hide, by a condition on raw values. */
  static String where(Dice dice) {
    return where(
        dice.pick(
            "state <> 'gone'",
            "divisor > 0 or factor < 0",
            "char_length(pin) between 7 and 8",
            "divisor in (select t.id from towns t)",
            "state in (select p.state from people p where char_length(p.pin) between 7 and 8)"));
  }

  static String where(String condition) {
    return step("dx_where", paras(condition));
  }

  private String hidingRows() {
    if (dice.oneIn(4)) {
      return where(dice);
    }
    return switch (dice.below(jvmOnlySteps ? 7 : 6)) {
      case 0 -> builtIn("dx_filter", "state", paras("=", "gone"));
      case 1 -> builtIn("dx_filter", "state", paras("!=", "in use"));
      case 2 -> builtIn("dx_filter", "divisor", paras("<", 1));
      case 3 -> builtIn("dx_replace", "state", paras(5, 1, "#"));
      case 5 -> builtIn("dx_filter", "state", paras("like", dice.pick("go.*", "(?i)[F-H]\\w+|x")));
      case 4 -> step("dx_aviator", "\"dropIf\": " + json("state == 'gone'"));
      default ->
          script(
              "dx_groovy", "if (record.getColumn('state').asString() == 'gone') return null", "");
    };
  }

  private void addStep() {
    Column column = dice.pick(columns);
    int choice = dice.below(jvmOnlySteps ? 14 : 10);
    if (column.family() == Family.TEXT && dice.oneIn(6)) {
      addPatternOrExpression(column);
    } else if (choice < 5) {
      // Text steps go mostly to text, as in real rules.
      List<Column> texts = columns.stream().filter(other -> other.family() == Family.TEXT).toList();
      addTextStep(dice.oneIn(3) || texts.isEmpty() ? column : dice.pick(texts));
    } else if (choice < 6) {
      addFilter(column);
    } else if (choice < 10) {
      addTypeKeeper(column);
    } else {
      addScript(column);
    }
  }

  private void addTextStep(Column column) {
    String name = column.name();
    int start = dice.oneIn(2) ? 0 : dice.below(4);
    String onError = dice.oneIn(2) ? ", \"onError\": \"null\"" : "";
    String letters = dice.pick("toLowerCase", "toUpperCase");
    int choice = dice.below(jvmOnlySteps ? 11 : 8);
    steps.add(
        switch (choice) {
          case 0 -> builtIn("dx_substr", name, paras(start, dice.below(6)) + onError);
          case 1 ->
              builtIn(
                  "dx_replace",
                  name,
                  paras(start, dice.below(5), dice.oneIn(6) ? "" : dice.pick(TEXTS)) + onError);
          case 2 ->
              builtIn("dx_pad", name, paras(dice.pick("l", "r"), dice.below(9), dice.pick(TEXTS)));
          case 3 -> builtIn("dx_digest", name, paras(dice.pick("md5", "sha1", "sha256"), letters));
          case 4 ->
              builtIn(
                  "dx_const",
                  name,
                  paras(dice.oneIn(4) ? null : dice.pick(TEXTS)) + ", \"type\": \"varchar\"");
          case 5, 6, 7 ->
              builtIn(
                  "dx_mask",
                  name,
                  maskedPart() + ", \"character\": " + json(dice.pick("*", "*", "某", "😀", " ")));
          case 8 -> builtIn("dx_digest", name, paras("sha256", letters) + ", \"salt\": \"pepper\"");
          case 9 -> builtIn("dx_hmac", name, "\"key\": \"k\", \"length\": " + (1 + dice.below(16)));
          default ->
              builtIn(
                  "dx_regex",
                  name,
                  paras(dice.pick("\\d", "(?i)a+", "^(.).*"), "#")
                      + ", \"keepUnmatched\": "
                      + dice.oneIn(2));
        });
    if (column.isArray() && choice != 4) {
      columns.set(columns.indexOf(column), Column.textArray(name, column.type().endsWith("array")));
    } else {
      becomesText(column);
    }
  }

  /** Steps that have a SQL form only where they are simple. */
  private void addPatternOrExpression(Column column) {
    String name = column.name();
    switch (dice.below(3)) {
      case 0 -> steps.add(builtIn("dx_filter", name, paras("like", PlainForms.regex(dice))));
      case 1 -> {
        steps.add(builtIn("dx_regex", name, PlainForms.replacing(dice)));
        becomesText(column);
      }
      default -> {
        steps.add(
            builtIn(
                "dx_aviator",
                name,
                "\"code\": " + json(new PlainForms(dice, name, name, "id").text(2))));
        becomesText(column);
      }
    }
  }

  private String maskedPart() {
    return switch (dice.below(4)) {
      case 0 -> "\"preset\": " + json(dice.pick("phone", "email", "idCard", "bankCard", "name"));
      case 1 -> "\"keepFirst\": " + dice.below(4) + ", \"keepLast\": " + dice.below(3);
      case 2 -> "\"start\": " + dice.below(4) + ", \"length\": " + (1 + dice.below(4));
      default ->
          json(dice.pick("before", "after"))
              + ": "
              + json(dice.pick("@", "a", " ", "😀", "nn", "e"));
    };
  }

  private void addFilter(Column column) {
    String name = column.name();
    if (jvmOnlySteps && dice.oneIn(4)) {
      steps.add(
          builtIn(
              "dx_filter",
              name,
              dice.oneIn(2) ? paras("like", "[a1].*") : paras("not like", "(?s).{0,20}")));
    } else if (dice.oneIn(6) || column.family() == Family.BYTES) {
      steps.add(builtIn("dx_filter", name, paras("=", "null")));
    } else {
      steps.add(
          builtIn(
              "dx_filter",
              name,
              paras(dice.pick("=", "==", "=", "<", "<=", ">", ">="), ordinaryValue(column))));
    }
  }

  /** A value that a rule can name. */
  private String ordinaryValue(Column column) {
    return switch (column.family()) {
      case INTEGER, DECIMAL, FLOAT ->
          column.type().equals("year") ? "2024" : dice.pick("0", "1", "12");
      case DATE -> dice.pick("2024-02-29", "1999-12-31");
      case TIMESTAMP -> dice.pick("2024-02-29 12:34:56", "2024-01-01 00:00:00");
      case TIME -> "12:34:56";
      case BYTES -> "ab";
      default -> dice.pick(column.samples());
    };
  }

  private void addTypeKeeper(Column column) {
    String name = column.name();
    Family family = column.family();
    boolean own = !dice.oneIn(3);
    if (own && (family.isExactNumber() || family == Family.FLOAT)) {
      steps.add(
          builtIn(
              "dx_bucket",
              name,
              paras(
                  family == Family.INTEGER
                      ? dice.pick("1", "5", "10")
                      : dice.pick("0.5", "10", "1000"))));
    } else if (own && (family == Family.DATE || family == Family.TIMESTAMP)) {
      steps.add(
          builtIn(
              "dx_date_trunc", name, paras(dice.pick("year", "month", "day", "hour", "minute"))));
    } else if (dice.oneIn(5)) {
      steps.add(step("dx_hide", "\"column\": " + json(name)));
      columns.remove(column);
    } else if (dice.oneIn(5)) {
      steps.add(builtIn("dx_const", name, paras((Object) null)));
    } else {
      steps.add(
          builtIn(
              dice.pick("dx_const", "dx_default", "dx_default"),
              name,
              paras(ordinaryValue(column))));
    }
  }

  private void addScript(Column column) {
    String name = column.name();
    String cell = "record.getColumn('" + name + "')";
    String toText = ", \"types\": {" + json(name) + ": \"varchar\"}";
    String added = "added" + steps.size();
    switch (dice.below(5)) {
      case 0 -> {
        String code =
            "record.setColumn('%s', new StringColumn(%s.asString()?.reverse()))"
                .formatted(name, cell);
        steps.add(script("dx_groovy", code, toText));
        becomesText(column);
      }
      case 1 -> {
        String code =
            "record.setColumn('%s', new StringColumn('<' + %s.asString() + '>'))"
                .formatted(name, cell);
        steps.add(script("dx_javascript", code, toText));
        becomesText(column);
      }
      case 2 ->
          steps.add(script("dx_groovy", "record.setColumn('%s', %s)".formatted(name, cell), ""));
      case 3 ->
          steps.add(
              builtIn("dx_aviator", name, "\"code\": " + json("id % 3 == 0 ? nil : " + name)));
      default -> {
        String code =
            "record.setColumn('%s', new LongColumn(record.getColumn('id').asLong() %% 7))"
                .formatted(added);
        String type = dice.pick("varchar", "integer", "bigint", "decimal(6,2)", "double");
        steps.add(
            script("dx_groovy", code, ", \"adds\": {" + json(added) + ": " + json(type) + "}"));
      }
    }
  }

  private void becomesText(Column column) {
    columns.set(
        columns.indexOf(column),
        new Column(column.name(), "varchar", Family.TEXT, "a", "*", "12", "", "😀"));
  }

  static String script(String language, String code, String more) {
    return step(language, "\"code\": " + json(code + "; return record") + more);
  }

  static String builtIn(String name, String column, String more) {
    return step(name, "\"column\": " + json(column) + ", " + more);
  }

  static String step(String name, String parameter) {
    return "{\"name\": " + json(name) + ", \"parameter\": {" + parameter + "}}";
  }

  static String paras(Object... values) {
    return Arrays.stream(values)
        .map(Chains::json)
        .collect(Collectors.joining(", ", "\"paras\": [", "]"));
  }

  /** A rules file that gives each table its steps. */
  static String rules(Database source, Map<String, List<String>> chains) {
    return chains.entrySet().stream()
        .map(
            chain ->
                json(source.schema() + "." + chain.getKey())
                    + ": {\"transformer\": [\n  "
                    + String.join(",\n  ", chain.getValue())
                    + "]}")
        .collect(Collectors.joining(",\n", "{\"tables\": {\n", "}}"));
  }

  static String json(Object value) {
    if (value instanceof String text) {
      return '"'
          + text.replace("\\", "\\\\")
              .replace("\"", "\\\"")
              .replace("\n", "\\n")
              .replace("\t", "\\t")
          + '"';
    }
    return String.valueOf(value);
  }
}
