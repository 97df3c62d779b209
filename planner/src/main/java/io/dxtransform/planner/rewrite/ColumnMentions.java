package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Columns that a statement names somewhere, kept by name since we do not resolve every one. */
final class ColumnMentions {
  private final Dialect dialect;
  private final Set<String> tables;
  private final Set<String> columns = new HashSet<>();
  private final Set<String> wholeRows = new HashSet<>();
  private boolean everything;

  /** The tables are the qualifiers that mean nothing but tables, anywhere in the statement. */
  ColumnMentions(Dialect dialect, Set<String> tables) {
    this.dialect = dialect;
    this.tables = tables;
  }

  /** H2 can go on from a column into its JSON with more dots. */
  void add(DottedName name) {
    List<String> parts = name.values();

    for (int i = 0; i < parts.size(); i++) {
      String qualifier = i == 0 ? "" : dialect.columnKey(parts.get(i - 1));
      if (i == parts.size() - 1 || dialect.has(Trait.DOTS_INTO_VALUES)) {

        columns.add(
            (tables.contains(qualifier) ? qualifier : "") + "\0" + dialect.columnKey(parts.get(i)));
      }
    }
  }

  /** Notes a use of all the columns that a qualifier stands for. */
  void addRow(String qualifier) {
    wholeRows.add(dialect.columnKey(qualifier));
    everything |= !tables.contains(dialect.columnKey(qualifier));
  }

  void addEverything() {
    everything = true;
  }

  BitSet of(FromItem item) {
    SourceTable table = Objects.requireNonNull(item.table());
    String qualifier = dialect.columnKey(Objects.requireNonNull(item.exposedName()).value());
    BitSet fields = everything || wholeRows.contains(qualifier) ? table.visible() : new BitSet();
    for (int field : table.columns().stream().toArray()) {
      String name = "\0" + dialect.columnKey(table.fields().get(field).name());
      if (columns.contains(name) || columns.contains(qualifier + name)) {
        fields.set(field);
      }
    }
    return fields;
  }
}
