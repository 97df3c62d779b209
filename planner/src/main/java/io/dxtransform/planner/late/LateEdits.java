package io.dxtransform.planner.late;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.error.SqlAction;
import io.dxtransform.lexer.Span;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The edits that late steps need, held back until it is certain that they are made. Most add a
 * helper column, which each block hands on under a new name:
 *
 * <pre>
 * SELECT x.phone FROM (SELECT c.phone FROM customers c) x
 *
 * SELECT x.phone, x.dx_late_2 AS dx_late_3 FROM (
 *   SELECT c.phone, c.dx_late_1 AS dx_late_2 FROM (SELECT phone, id AS dx_late_1 FROM customers) c
 * ) x
 * </pre>
 */
final class LateEdits {
  /** A statement that could name a helper column gets no late steps. */
  static final String HELPER_PREFIX = "dx_late_";

  private final Dialect dialect;
  private final Edits statement;
  private final QueryShapes shapes;
  private final List<SqlAction> pending = new ArrayList<>();
  private final Map<FromItem, List<String>> tableHelpers = new HashMap<>();
  private final Map<FromItem, BitSet> moreFields = new HashMap<>();
  private int helpers;

  LateEdits(Dialect dialect, Edits statement, QueryShapes shapes) {
    this.dialect = dialect;
    this.statement = statement;
    this.shapes = shapes;
  }

  void insert(int at, String sql) {
    pending.add(() -> statement.insert(at, sql));
  }

  void replace(Span span, String sql) {
    pending.add(() -> statement.replace(span, sql));
  }

  void apply() throws SQLException {
    for (SqlAction edit : pending) {
      edit.run();
    }
  }

  /** A column as its block can name it. */
  String reference(TracedColumn column) {
    return statement.aliasOf(column.via) + "." + dialect.quote(column.name);
  }

  /** The same for a table's field, which the statement itself may not need. */
  String reference(FromItem table, int field) {
    fieldsAddedTo(table).set(field);
    return statement.aliasOf(table) + "." + Objects.requireNonNull(table.table()).quotedName(field);
  }

  BitSet fieldsAddedTo(FromItem table) {
    return moreFields.computeIfAbsent(table, key -> new BitSet());
  }

  /** Adds an expression over the raw row to a table's subquery, and returns its name outside. */
  String addToTable(FromItem table, String expression) {
    String name = newName();
    helpersOf(table).add(expression + " AS " + name);
    return statement.aliasOf(table) + "." + name;
  }

  List<String> helpersOf(FromItem table) {
    return tableHelpers.computeIfAbsent(table, key -> new ArrayList<>());
  }

  /** Adds an expression to a block's select list, and returns its label. */
  String select(Block block, String expression) {
    String name = newName();
    insert(block.span(Block.Clause.SELECT).to(), ", " + expression + " AS " + name);
    return name;
  }

  /** Adds an expression to a subquery's select list, and returns its name in the block above. */
  String handOn(Block inner, String expression) {
    FromItem holder = Objects.requireNonNull(shapes.lineage.holderOf(inner));
    return statement.aliasOf(holder) + "." + select(inner, expression);
  }

  /**
   * Hands a column of an item on, and returns it as an expression for the select list of a block at
   * or above the item. Each group gives its least value.
   */
  String lift(FromItem item, String column, Block target) {
    Block block = item.block();
    String value =
        shapes.groups(block) ? Objects.requireNonNull(dialect.rewriting()).least(column) : column;
    return block == target
        ? value
        : lift(
            Objects.requireNonNull(shapes.lineage.holderOf(block)), handOn(block, value), target);
  }

  /**
   * Spells out the top block's stars, which would show helper columns, and leave positions to
   * chance.
   */
  void expandStars(Block top) {
    for (SelectItem output : top.outputs()) {
      if (output.isStar() && shapes.keepsRowsApart(top)) {
        List<TracedColumn> columns = Objects.requireNonNull(shapes.lineage.starred(top, output));
        replace(
            output.span(), columns.stream().map(this::reference).collect(Collectors.joining(", ")));
      }
    }
  }

  private String newName() {
    return dialect.quote(HELPER_PREFIX + ++helpers);
  }
}
