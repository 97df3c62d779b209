package io.dxtransform.rewrite;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Columns that a statement names somewhere, kept by name since we do not resolve every one. */
final class Mentions {
  private final Dialect dialect;
  private final Set<String> tables;
  private final Set<String> columns = new HashSet<>();
  private final Set<String> wholeRows = new HashSet<>();
  private boolean everything;

  /** The tables are the qualifiers that mean nothing but tables, anywhere in the statement. */
  Mentions(Dialect dialect, Set<String> tables) {
    this.dialect = dialect;
    this.tables = tables;
  }

  /** H2 can go on from a column into its JSON with more dots. */
  void add(DottedName name) {
    List<String> parts = name.values();

    for (int i = 0; i < parts.size(); i++) {
      String qualifier = i == 0 ? "" : dialect.columnKey(parts.get(i - 1));
      if (i == parts.size() - 1 || dialect.has(Trait.MINUS)) {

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

  /** Whether a name is used in a way that could mean a column of a subquery. */
  private boolean hasLoose(String name) {
    return everything || columns.contains("\0" + dialect.columnKey(name));
  }

  BitSet of(FromItem item) {
    SourceTable table = Objects.requireNonNull(item.table());
    String qualifier = dialect.columnKey(Objects.requireNonNull(item.exposedName()).value());
    BitSet fields = table.visible();
    if (!everything && !wholeRows.contains(qualifier)) {
      table.visible().stream()
          .forEach(
              field -> {
                String name = table.fields().get(field).name();
                fields.set(
                    field,
                    hasLoose(name) || columns.contains(qualifier + "\0" + dialect.columnKey(name)));
              });
    }
    return fields;
  }
}
