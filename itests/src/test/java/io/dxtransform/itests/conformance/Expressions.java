package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Generates the expressions of one statement, from left to right, and collects its parameters. */
final class Expressions {
  private final Engine engine;
  private final Dice dice;
  private final List<Object> parameters;
  private final List<String> calls;

  Expressions(Engine engine, Dice dice, List<String> calls) {
    this.calls = calls;
    this.engine = engine;
    this.dice = dice;
    parameters = dice.oneIn(2) ? new ArrayList<>() : null;
  }

  List<Object> parameters() {
    return parameters;
  }

  String constant(Column column, String value) {
    Object parameter = parameters == null || dice.oneIn(4) ? null : parameter(column, value);
    if (parameter == null) {
      return column.literal(engine, value);
    }
    parameters.add(parameter);
    return "?";
  }

  private static Object parameter(Column column, String value) {
    boolean ordinaryDay = value.matches("(19|20)[^+]{8,}") && !value.matches(".{11,}-.*");
    return switch (column.family()) {
      case TEXT -> value;
      case INTEGER -> value.length() < 18 ? (Object) Long.valueOf(value) : new BigDecimal(value);
      case DECIMAL -> value.matches("[-.\\d]+") ? new BigDecimal(value) : null;
      case BOOLEAN -> Boolean.valueOf(value);
      case DATE -> ordinaryDay ? LocalDate.parse(value) : null;
      case TIMESTAMP -> ordinaryDay ? Timestamp.valueOf(value) : null;
      case BYTES -> HexFormat.of().parseHex(value);
      default -> null;
    };
  }

  private String sample(Column column) {
    return column.samples().isEmpty() ? "null" : constant(column, dice.pick(column.samples()));
  }

  /** A condition on a column. */
  String test(String alias, Column column) {
    String name = alias + "." + column.name();
    return switch (column.family() == Family.JSON
        ? 0
        : dice.below(column.family() == Family.TEXT ? 9 : 7)) {
      case 0 -> name + dice.pick(" is null", " is not null");
      case 1 ->
          name + dice.pick(" in (", " not in (") + sample(column) + ", " + sample(column) + ")";
      case 2 -> name + " between " + sample(column) + " and " + sample(column);
      case 3 -> sample(column) + dice.pick(" = ", " < ") + name;
      case 7 ->
          name
              + dice.pick(" like ", " not like ")
              + constant(column, dice.pick("a%", "%*%", "_", "%😀%", "1%"));
      case 8 -> "char_length(" + name + ") > " + dice.below(5);
      default -> name + dice.pick(" = ", " = ", " <> ", " < ", " >= ") + sample(column);
    };
  }

  /** An expression on a column. */
  String value(String alias, Column column) {
    String asText = engine.isMySqlFamily() ? "cast(@ as char)" : "cast(@ as varchar)";
    String own =
        switch (column.family()) {
          case TEXT ->
              dice.pick(
                  "upper(@)",
                  "char_length(@)",
                  "octet_length(@)",
                  "concat(@, '|')",
                  "substring(@, 2, 3)",
                  "coalesce(@, '-')",
                  "{fn lcase(@)}",
                  "replace(@, 'a', 'b')");
          case INTEGER, DECIMAL ->
              dice.pick("@ / 7", "@ * 0.5", "sign(@)", "coalesce(@, 0)", "mod(@, 5)");
          case DATE, TIMESTAMP -> dice.pick("extract(year from @)", "cast(@ as date)");
          case BYTES -> "octet_length(@)";
          default -> "@";
        };
    String any = dice.pick("@", asText, "@ is null", "case when " + alias + ".id > 9 then @ end");
    return (dice.oneIn(3) ? any : own).replace("@", alias + "." + column.name());
  }

  /** A number, whose expression fails or warns only on a hidden row or a raw value. */
  String risk(String qualifier) {
    return dice.pick(calls.isEmpty() ? risks() : calls).replace("@", qualifier);
  }

  private List<String> risks() {
    String integer = engine.isMySqlFamily() ? "signed" : "integer";
    String text = dice.pick("@digits", "@pin");
    List<String> risks =
        new ArrayList<>(
            List.of(
                "cast(" + text + " as " + integer + ")",
                "cast(coalesce(" + text + ", 'none') as " + integer + ")",
                engine == Engine.POSTGRES ? text + "::numeric" : text,
                "(30 / @divisor)",
                "(30 / coalesce(@divisor, 0))",
                "(@factor * 2)",
                "mod(30, @divisor)",
                "cast(floor(ln(@divisor)) as " + integer + ")",
                "(select n from (select 1 as n union all select 2) two where n = 1 or @divisor = 0)"));
    risks.addAll(
        switch (engine) {
          case POSTGRES ->
              List.of(
                  text + "::jsonb::integer",
                  "@factor::integer",
                  "ascii(chr(@divisor))",
                  "length(substr('abcdef', 1, @divisor - 1))",
                  "extract(month from make_date(2024, @divisor, 1))");
          case H2 -> List.of("cast(@factor as integer)", "abs(cast(" + text + " as numeric(9)))");
          default ->
              List.of(
                  "json_depth(" + text + ")",
                  "(" + text + " + 0)",
                  "(cast(@divisor as unsigned) - 1)");
        });
    return risks;
  }
}
