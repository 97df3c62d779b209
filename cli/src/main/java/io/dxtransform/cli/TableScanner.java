package io.dxtransform.cli;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.cli.draft.Schema;
import io.dxtransform.cli.scan.SampleReader;
import io.dxtransform.cli.scan.SensitiveColumnFinder;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.database.Queries;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** Picks the tables for a scan, runs it, and tells the user how it goes. */
final class TableScanner {
  final SampleReader rows;
  final SensitiveColumnFinder finder;

  private final Source source;
  private final Catalog catalog;
  private final Terminal terminal;

  TableScanner(Source source, Terminal terminal, int rows, Predicate<QualifiedColumn> ignored)
      throws SQLException {
    this.terminal = terminal;
    this.rows = new SampleReader(source, rows);
    finder = new SensitiveColumnFinder(this.rows, ignored);
    this.source = source;
    catalog = source.database().catalog();
  }

  /**
   * Scans the tables of the given schemas, or if none is given, all those of the URL's database.
   */
  Schema scanSchemas(List<String> schemas) throws CommandFailure, SQLException {
    Connection connection = source.connection();
    // MySQL's databases are catalogs to JDBC, and schemas to the rules.
    String database =
        connection.getMetaData().supportsSchemasInTableDefinitions()
            ? null
            : connection.getCatalog();
    List<Name> names = new ArrayList<>(catalog.names());
    names.removeIf(
        name ->
            schemas.isEmpty()
                ? StringUtils.isNotEmpty(database)
                    && !name.schema().isEmpty()
                    && !name.schema().equalsIgnoreCase(database)
                : schemas.stream().noneMatch(name.schema()::equalsIgnoreCase));
    List<Relation> tables = new ArrayList<>(catalog.describe(names));
    // A view takes the rules of its tables, so it needs none of its own.
    tables.removeIf(
        table ->
            table.nature() != Relation.Nature.TABLE && table.nature() != Relation.Nature.OPAQUE);
    tables.sort(Comparator.comparing(table -> table.name().toString()));
    for (String schema : schemas) {
      if (tables.stream().noneMatch(table -> table.name().schema().equalsIgnoreCase(schema))) {
        throw new CommandFailure(
            CommandFailure.FAILED, "--schema " + schema + ": there is no table in it.");
      }
    }
    if (tables.isEmpty()) {
      throw new CommandFailure(
          CommandFailure.FAILED, "There is no table to scan. Check the URL and the user.");
    }
    Schema schema = new Schema(source, tables, sequences(schemas));
    scan(tables, schema::inherited);
    terminal.note("Scanned " + TerminalText.count(tables.size(), "table") + ".");
    return schema;
  }

  /** Those that a query reads like a table. Where sequences have no schema, they are tables. */
  private List<Name> sequences(List<String> schemas) throws SQLException {
    Connection connection = source.connection();
    List<Name> sequences =
        Queries.readAll(
            connection
                .getMetaData()
                .getTables(connection.getCatalog(), null, "%", new String[] {"SEQUENCE"}),
            row ->
                new Name(
                    StringUtils.defaultString(row.getString("TABLE_SCHEM")),
                    row.getString("TABLE_NAME")));
    sequences.removeIf(
        name ->
            name.schema().isEmpty()
                || (!schemas.isEmpty()
                    && schemas.stream().noneMatch(name.schema()::equalsIgnoreCase)));
    return sequences;
  }

  /** Scans these tables or views. */
  void scan(Collection<Name> names) throws SQLException {
    scan(catalog.describe(new ArrayList<>(names)), table -> Collections.emptySet());
  }

  private void scan(List<Relation> tables, Function<Relation, Set<String>> inherited)
      throws SQLException {
    int done = 0;
    for (Relation table : tables) {
      String progress = "Scanning table " + ++done + " of " + tables.size();
      terminal.progress(() -> progress);
      finder.scan(table, inherited.apply(table));
      String reason = finder.unread().get(table.name());
      if (reason != null) {
        terminal.note(
            TerminalText.visible(
                String.format(
                    "warning: %s cannot be read (%s), so only its names are judged.",
                    table.name(), reason)));
      }
    }
  }
}
