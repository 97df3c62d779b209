package io.dxtransform.cli.draft;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.coverage.ForeignKeys;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.database.Queries;
import io.dxtransform.source.Source;
import io.dxtransform.table.Field;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The tables to draft rules for. It reads a table's constraints when they are first asked for. */
public final class Schema {
  private final Source source;
  private final Map<Name, Relation> tables = new LinkedHashMap<>();
  private final Map<Name, List<List<QualifiedColumn>>> foreignKeys = new HashMap<>();
  private final Map<Name, Set<Set<String>>> uniqueKeys = new HashMap<>();
  private final Map<Name, List<String>> checks = new HashMap<>();

  final List<Name> sequences;

  public Schema(Source source, List<Relation> relations, List<Name> sequences) {
    this.sequences = sequences;
    this.source = source;
    relations.forEach(relation -> tables.put(relation.name(), relation));
  }

  public Collection<Relation> tables() {
    return tables.values();
  }

  Relation table(Name name) {
    return Objects.requireNonNull(tables.get(name));
  }

  Field field(QualifiedColumn column) {
    Relation table = table(column.table);
    return table.table().fields().get(position(table, column.column));
  }

  /** -1 if the table lacks the column. */
  static int position(Relation table, String column) {
    return columns(table).indexOf(column);
  }

  static List<String> columns(Relation table) {
    return table.table().fields().stream().map(Field::name).collect(Collectors.toList());
  }

  /** The columns that a partition or child takes from a parent, whose rule then covers them. */
  public Set<String> inherited(Relation table) {
    return table.ancestors().stream()
        .filter(tables::containsKey)
        .flatMap(ancestor -> columns(table(ancestor)).stream())
        .collect(Collectors.toSet());
  }

  /** The table, and those that take its rule. */
  List<Relation> family(Name name) {
    return tables.values().stream()
        .filter(table -> table.name().equals(name) || table.ancestors().contains(name))
        .collect(Collectors.toList());
  }

  /** The column, and all that foreign keys tie it to, directly or not. */
  Set<QualifiedColumn> tiedTo(QualifiedColumn column) throws SQLException {
    Set<QualifiedColumn> tied = new LinkedHashSet<>(Collections.singleton(column));
    for (Deque<QualifiedColumn> pending = new ArrayDeque<>(tied); !pending.isEmpty(); ) {
      QualifiedColumn next = pending.remove();
      for (List<QualifiedColumn> ends : foreignKeys(next.table)) {
        if (ends.contains(next)) {
          ends.stream().filter(tied::add).forEach(pending::add);
        }
      }
    }
    return tied;
  }

  boolean has(QualifiedColumn column) {
    return tables.containsKey(column.table) && position(table(column.table), column.column) >= 0;
  }

  private List<List<QualifiedColumn>> foreignKeys(Name name) throws SQLException {
    List<List<QualifiedColumn>> keys = foreignKeys.get(name);
    if (keys == null) {
      keys = new ArrayList<>();
      for (Relation table : family(name)) {
        for (List<QualifiedColumn> ends :
            new ForeignKeys(source.connection().getMetaData()).touching(table.name())) {
          keys.add(Arrays.asList(declaration(ends.get(0)), declaration(ends.get(1))));
        }
      }
      foreignKeys.put(name, keys);
    }
    return keys;
  }

  /** The same column of the furthest ancestor that has it. */
  private QualifiedColumn declaration(QualifiedColumn column) {
    Relation table = tables.get(column.table);
    return table == null
        ? column
        : table.ancestors().stream()
            .map(ancestor -> new QualifiedColumn(ancestor, column.column))
            .filter(this::has)
            .findFirst()
            .orElse(column);
  }

  /** The stored columns of each unique index that depends on this one, also through expressions. */
  List<Set<String>> uniqueKeys(QualifiedColumn column) throws SQLException {
    Set<Set<String>> keys = uniqueKeys.get(column.table);
    if (keys == null) {
      keys = new LinkedHashSet<>();
      for (Relation table : family(column.table)) {
        keys.addAll(readUniqueKeys(table));
      }
      uniqueKeys.put(column.table, keys);
    }
    return keys.stream().filter(key -> key.contains(column.column)).collect(Collectors.toList());
  }

  private Collection<Set<String>> readUniqueKeys(Relation table) throws SQLException {
    DatabaseMetaData metadata = source.connection().getMetaData();
    String schema = StringUtils.defaultIfEmpty(table.name().schema(), null);
    boolean bySchema = metadata.supportsSchemasInTableDefinitions();
    List<String> columns = columns(table);
    Map<String, Set<String>> keys = new HashMap<>();
    // SQLite's integer primary key has no index.
    keys.put("", table.table().primaryKey().stream().map(columns::get).collect(Collectors.toSet()));
    Queries.readAll(
        metadata.getIndexInfo(
            bySchema ? null : schema, bySchema ? schema : null, table.name().name(), true, true),
        row -> {
          // pgjdbc gives an expression, such as lower(email), as the column's name.
          String part = Objects.toString(row.getString("COLUMN_NAME"), "");
          return !row.getBoolean("NON_UNIQUE")
              && keys.computeIfAbsent(
                      String.valueOf(row.getString("INDEX_NAME")), index -> new TreeSet<>())
                  .addAll(
                      columns.contains(part)
                          ? inputs(table, part)
                          : inputsOfExpression(table, part));
        });
    return keys.values();
  }

  /** The conditions that each row of a table must meet, and that name this column. */
  List<String> checks(Relation table, String column) throws SQLException {
    List<String> all = checks.get(table.name());
    if (all == null) {
      all = source.database().constraints().checks(table.name());
      checks.put(table.name(), all);
    }
    return all.stream()
        .filter(check -> namedIn(table, check).contains(column))
        .collect(Collectors.toList());
  }

  /** The stored columns that a generated column is computed from, or any other column itself. */
  static Set<String> inputs(Relation table, String column) {
    String expression = table.generated().getOrDefault(position(table, column), "");
    Set<String> inputs = namedIn(table, expression);
    return inputs.isEmpty() ? Collections.singleton(column) : inputs;
  }

  private static Set<String> inputsOfExpression(Relation table, String expression) {
    return namedIn(table, expression).stream()
        .flatMap(column -> inputs(table, column).stream())
        .collect(Collectors.toSet());
  }

  /** The table's columns whose names stand as words in an expression, outside its strings. */
  static Set<String> namedIn(Relation table, String expression) {
    String code = expression.replaceAll("'[^']*'", "''");
    return columns(table).stream()
        .filter(
            name ->
                Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?![\\w(])")
                    .matcher(code)
                    .find())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
