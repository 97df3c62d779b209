package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Sql;
import io.dxtransform.syntax.FromItem;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Computes a table's generated columns from its transformed rows.
 *
 * <pre>
 * SELECT "id", "search" FROM (
 *   SELECT dx_base.*, CAST(lower(phone) AS text) AS "search"
 *   FROM (SELECT "id", masked phone AS "phone" FROM customers WHERE kept OFFSET 0) dx_base
 * ) dx_base
 * </pre>
 */
final class ComputedColumns {
  private final Dialect dialect;
  private final FromItem item;
  private final SourceTable table;
  private final BitSet needed;
  private final BitSet stored = new BitSet();

  /** Each comes after those that it reads. */
  private final Set<Integer> computed = new LinkedHashSet<>();

  ComputedColumns(Dialect dialect, FromItem item, BitSet needed) {
    this.dialect = dialect;
    this.item = item;
    this.table = Objects.requireNonNull(item.table());
    this.needed = needed;
    BitSet seen = new BitSet();
    needed.stream().forEach(field -> add(field, seen));
  }

  private void add(int field, BitSet seen) {
    if (seen.get(field)) {
      return;
    }
    seen.set(field);
    if (item.computed().containsKey(field)) {
      Objects.requireNonNull(table.computable().get(field)).stream()
          .forEach(input -> add(input, seen));
      computed.add(field);
    } else {
      stored.set(field);
    }
  }

  /** The fields that the table's own subquery must give. */
  BitSet stored() {
    return stored;
  }

  boolean isEmpty() {
    return computed.isEmpty();
  }

  Sql over(Sql subquery) {
    Sql sql = subquery;
    for (int field : computed) {
      sql = select("dx_base.*, " + typed(field) + " AS " + table.quotedName(field), sql);
    }
    return isEmpty()
        ? sql
        : select(
            needed.stream().mapToObj(table::quotedName).collect(Collectors.joining(", ")), sql);
  }

  private static Sql select(String list, Sql from) {
    return new Sql().add("SELECT " + list + " FROM (").add(from).add(") dx_base");
  }

  private String typed(int field) {
    return Objects.requireNonNull(dialect.rewriting())
        .assigned("(" + item.computed().get(field) + ")", table.subqueryColumn(field));
  }
}
