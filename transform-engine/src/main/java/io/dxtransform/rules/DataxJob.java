package io.dxtransform.rules;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.TableLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a DataX job as rules: its reader's tables take its transformer. */
final class DataxJob {
  private static final int MAX_SHARDS = 100_000;
  private static final Pattern SHARDS = Pattern.compile("(.*)\\[(\\d{1,9})-(\\d{1,9})](.*)");
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)(?!(null|true|false)$)[\\p{L}_][\\p{L}\\d_$#]*|`[^`]+`|\"[^\"]+\"|\\[.+]");

  private final RulesNode root;

  DataxJob(RulesNode root) {
    this.root = root.only("job", "common");
    requireNoSteps(root);
    requireNoSteps(root.get("job").only("content", "setting"));
    if (root.flag("denyByDefault", false)) {
      throw root.get("denyByDefault")
          .error("a job has no \"show\"; use a rules file with \"tables\"");
    }
    RulesNode tables = root.find("tables");
    if (tables != null) {
      throw tables.error("a file holds a \"job\" or \"tables\", not both");
    }
  }

  /** DataX would ignore steps in the wrong place, and show what they were meant to hide. */
  private static void requireNoSteps(RulesNode parent) {
    RulesNode steps = parent.find("transformer");
    if (steps != null) {
      throw steps.error("\"transformer\" belongs beside \"reader\", in an item of \"content\"");
    }
  }

  RulesNode setting() {
    RulesNode setting = root.get("job").section("setting").only("speed", "errorLimit");
    // Some of DataX's own examples have a bare number there, which caps nothing.
    return setting.section("speed").isObject() ? setting : setting.without("speed");
  }

  RulesNode common() {
    return root.section("common");
  }

  private List<RulesNode> contents() {
    RulesNode content = root.get("job").get("content");
    if (content.items().isEmpty()) {
      throw content.error("the job has no content");
    }
    return content.items();
  }

  /** The first address of the first connection, as DataX tries it first. */
  List<SourceRule> sources() {
    RulesNode reader = contents().get(0).get("reader").section("parameter");
    for (RulesNode connection : reader.items("connection")) {
      RulesNode urls = connection.find("jdbcUrl");
      for (RulesNode url : urls == null ? Collections.<RulesNode>emptyList() : urls.oneOrMany()) {
        return Collections.singletonList(
            new SourceRule(
                null, url, secret(reader, "username"), secret(reader, "password"), null));
      }
    }
    return Collections.emptyList();
  }

  /** DataX puts a * before the key of a value that is encrypted. */
  private static @Nullable RulesNode secret(RulesNode reader, String key) {
    return reader.find(reader.has(key) ? key : "*" + key);
  }

  List<TableRule> entries(Resolution context) {
    List<TableRule> entries = new ArrayList<>();
    for (RulesNode content : contents()) {
      content.only("reader", "transformer");
      RulesNode reader = content.get("reader").get("parameter").only("connection", "where");
      requireNoSteps(content.get("reader"));
      requireNoSteps(reader);
      List<RulesNode> items = content.items("transformer");
      Map<String, RulesNode> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      List<Set<String>> databases = new ArrayList<>();
      for (RulesNode connection : reader.items("connection")) {
        Map<String, RulesNode> own = tables(connection, items);
        tables.putAll(own);
        if (!own.isEmpty()) {
          databases.add(own.keySet());
        }
      }
      if (tables.isEmpty() && !items.isEmpty()) {
        throw reader.error("the reader names no \"table\" under \"connection\" for the steps");
      }
      // DataX applies no where to a querySql, which names no table.
      StepList steps =
          new StepList(tables.isEmpty() ? null : where(reader), items, false, false, context);
      // Without the list, indexes would count in the table and hit other columns.
      List<RulesNode> columns = items.isEmpty() ? none() : reader.get("column").items();
      // They are read when a table is bound, so their variables must be noted now.
      columns.forEach(StepSignature::of);
      // Shards lie in several databases, and a connection must find all the tables of one.
      Predicate<Set<String>> optional =
          matched -> databases.stream().anyMatch(matched::containsAll);
      tables.forEach(
          (name, place) ->
              entries.add(new TableRule(name, place, optional, at -> order(columns, at), steps)));
    }
    return entries;
  }

  private static @Nullable RulesNode where(RulesNode reader) {
    RulesNode where = reader.find("where");
    return where == null || StringUtils.isBlank(where.literal()) ? null : where;
  }

  private static Map<String, RulesNode> tables(RulesNode connection, List<RulesNode> steps) {
    Map<String, RulesNode> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    RulesNode query = connection.only("table").find("querySql");
    if (query != null && !steps.isEmpty()) {
      throw query.error(
          "a step on the result of a querySql belongs to no table. Name the table and the"
              + " column in a rules file: {\"tables\": {\"TABLE\": {\"transformer\":"
              + " [{\"name\": \""
              + steps.get(0).get("name").text()
              + "\", \"parameter\": {\"column\": \"COLUMN\", \"paras\": [...]}}]}}}");
    }
    for (RulesNode table : connection.has("table") ? connection.get("table").oneOrMany() : none()) {
      for (String name : table.text().split(",", -1)) {
        shards(name.trim(), table).forEach(shard -> tables.put(unquote(shard), table));
      }
    }
    return tables;
  }

  private static List<RulesNode> none() {
    return Collections.emptyList();
  }

  /** {@code t[08-10]} is t08, t09 and t10. */
  private static List<String> shards(String name, RulesNode place) {
    List<String> names = new ArrayList<>();
    Matcher range = SHARDS.matcher(name);
    if (!range.matches()) {
      names.add(name);
      return names;
    }
    boolean rising = Integer.parseInt(range.group(2)) <= Integer.parseInt(range.group(3));
    String first = range.group(rising ? 2 : 3);
    int last = Integer.parseInt(range.group(rising ? 3 : 2));
    if (last - Integer.parseInt(first) >= MAX_SHARDS) {
      throw place.error("the range has more than " + MAX_SHARDS + " tables");
    }
    for (int i = Integer.parseInt(first); i <= last; i++) {
      String number = StringUtils.leftPad(Integer.toString(i), first.length(), '0');
      names.add(range.group(1) + number + range.group(4));
    }
    return names;
  }

  private static String unquote(String name) {
    return name.replaceAll("[`\"\\[\\]]", "");
  }

  private static @Nullable List<Integer> order(List<RulesNode> columns, TableLayout layout) {
    List<Integer> order = new ArrayList<>();
    for (RulesNode column : columns) {
      // DataX joins the items with commas, so one item may hold several names.
      for (String item : items(column.text())) {
        if (item.equals("*")) {
          IntStream.range(0, layout.table().fields().size()).forEach(order::add);
        } else {
          order.add(position(item, column, layout));
        }
      }
    }
    return order.isEmpty() ? null : order;
  }

  private static int position(String item, RulesNode place, TableLayout layout) {
    String name = item.replaceFirst("^[\\w`\".]+\\.(?=[^.]+$)", "");
    if (!NAME.matcher(name).matches()) {
      return TableLayout.EXPRESSION;
    }
    boolean known = TableLayout.indexOf(layout.fields(), unquote(name)) >= 0;
    // MySQL reads double quotes as text.
    if (!known && name.matches("(?i)\".*|current_\\w+|sysdate|localtime(stamp)?")) {
      return TableLayout.EXPRESSION;
    }
    return layout.fieldNamed(unquote(name), place);
  }

  /** Splits at the commas that are outside quotes and brackets. */
  private static List<String> items(String list) {
    List<String> items = new ArrayList<>();
    char quote = 0;
    int depth = 0;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      if (quote != 0 || "'\"`".indexOf(c) >= 0) {
        quote = quote == 0 ? c : c == quote ? 0 : quote;
      } else if ("([".indexOf(c) >= 0) {
        depth++;
      } else if (")]".indexOf(c) >= 0) {
        depth--;
      } else if (c == ',' && depth == 0) {
        items.add(list.substring(start, i).trim());
        start = i + 1;
      }
    }
    items.add(list.substring(start).trim());
    return items;
  }
}
