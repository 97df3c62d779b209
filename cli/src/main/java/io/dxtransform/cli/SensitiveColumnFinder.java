package io.dxtransform.cli;

import io.dxtransform.catalog.Name;
import io.dxtransform.coverage.ChainTrial;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Samples the tables of a real database for columns that look sensitive. */
final class SensitiveColumnFinder {
  // A view takes the rules of its tables, so it needs none of its own.
  private static final String[] TABLE_TYPES = {
    "TABLE", "BASE TABLE", "PARTITIONED TABLE", "FOREIGN TABLE"
  };
  private static final String SYSTEM_SCHEMAS =
      "(?i)information_schema|pg_catalog|mysql|performance_schema|sys";
  private static final String INHERITED_COLUMNS =
      "select n.nspname, c.relname, a.attname from pg_catalog.pg_attribute a"
          + " join pg_catalog.pg_class c on c.oid = a.attrelid"
          + " join pg_catalog.pg_namespace n on n.oid = c.relnamespace where a.attinhcount > 0";

  private final Connection connection;
  private final DatabaseMetaData metadata;
  private final Terminal terminal;
  private final int rows;
  private final String quote;
  private final boolean bySchema;
  private final Set<List<String>> inherited = new HashSet<>();

  SensitiveColumnFinder(Connection connection, Terminal terminal, int rows) throws SQLException {
    this.connection = connection;
    this.terminal = terminal;
    this.rows = rows;
    metadata = connection.getMetaData();
    quote = metadata.getIdentifierQuoteString().trim();
    // MySQL's databases are catalogs to JDBC, and schemas to the rules.
    bySchema = metadata.supportsSchemasInTableDefinitions();
  }

  /** Scans the given schemas, or if none is given, all those of the URL's database. */
  List<SensitiveColumn> run(List<String> schemas) throws CommandFailure, SQLException {
    List<Name> tables = tables(schemas);
    for (String schema : schemas) {
      if (tables.stream().noneMatch(table -> table.schema().equalsIgnoreCase(schema))) {
        throw new CommandFailure(
            CommandFailure.FAILED, "--schema " + schema + ": there is no table in it.");
      }
    }
    if (tables.isEmpty()) {
      throw new CommandFailure(
          CommandFailure.FAILED, "There is no table to scan. Check the URL and the user.");
    }
    findInheritedColumns();
    List<SensitiveColumn> findings = in(tables);
    terminal.note("Scanned " + TerminalText.count(tables.size(), "table") + ".");
    return findings;
  }

  /** Scans these tables or views. */
  List<SensitiveColumn> in(Collection<Name> tables) throws SQLException {
    List<SensitiveColumn> findings = new ArrayList<>();
    int done = 0;
    for (Name table : tables) {
      String progress = "Scanning table " + ++done + " of " + tables.size();
      terminal.progress(() -> progress);
      scan(table.schema(), table.name(), findings);
    }
    return findings;
  }

  private List<Name> tables(List<String> schemas) throws SQLException {
    String catalog = bySchema || schemas.isEmpty() ? connection.getCatalog() : null;
    List<Name> tables = new ArrayList<>();
    try (ResultSet found = metadata.getTables(catalog, null, "%", TABLE_TYPES)) {
      while (found.next()) {
        String schema =
            StringUtils.defaultString(found.getString(bySchema ? "TABLE_SCHEM" : "TABLE_CAT"));
        if (schemas.isEmpty()
            ? !schema.matches(SYSTEM_SCHEMAS)
            : schemas.stream().anyMatch(schema::equalsIgnoreCase)) {
          tables.add(new Name(schema, found.getString("TABLE_NAME")));
        }
      }
    }
    return tables;
  }

  /** A partition takes its parent's rule. One of its own would make the parent unreadable. */
  private void findInheritedColumns() throws SQLException {
    if (!metadata.getDatabaseProductName().equals("PostgreSQL")) {
      return;
    }
    try (Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery(INHERITED_COLUMNS)) {
      while (found.next()) {
        inherited.add(Arrays.asList(found.getString(1), found.getString(2), found.getString(3)));
      }
    }
  }

  private void scan(String schema, String table, List<SensitiveColumn> findings)
      throws SQLException {
    String name = (schema.isEmpty() ? "" : quoted(schema) + ".") + quoted(table);
    List<ColumnSample> columns = columns(schema, table);
    try {
      if (rows > 0 && !columns.isEmpty()) {
        sample(columns, name);
      }
    } catch (SQLException e) {
      if (!connection.isValid(10)) {
        throw e;
      }
      // The source's message may quote a value.
      terminal.note(
          String.format(
              "warning: %s cannot be read (SQLState %s), so only its names are judged.",
              name, e.getSQLState()));
    }
    for (ColumnSample column : columns) {
      SensitiveColumn finding = column.classify(schema, table);
      if (finding != null) {
        findings.add(finding);
      }
    }
  }

  private List<ColumnSample> columns(String schema, String table) throws SQLException {
    List<ColumnSample> columns = new ArrayList<>();
    try (ResultSet found =
        metadata.getColumns(
            bySchema ? null : schema, bySchema ? pattern(schema) : null, pattern(table), "%")) {
      while (found.next()) {
        ColumnSample column =
            new ColumnSample(
                found.getString("COLUMN_NAME"),
                found.getInt("DATA_TYPE"),
                StringUtils.defaultString(found.getString("TYPE_NAME")));
        if (column.canBeSensitive()
            && found.getString("TABLE_NAME").equals(table)
            && !inherited.contains(Arrays.asList(schema, table, column.name))) {
          columns.add(column);
        }
      }
    }
    return columns;
  }

  private void sample(List<ColumnSample> columns, String table) throws SQLException {
    String names =
        columns.stream().map(column -> quoted(column.name)).collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(rows);
      statement.setQueryTimeout(ChainTrial.TIMEOUT_SECONDS);
      ResultSet values = statement.executeQuery("select " + names + " from " + table);
      while (values.next()) {
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).add(values.getString(i + 1));
        }
      }
    }
  }

  private String pattern(String name) throws SQLException {
    String escape = metadata.getSearchStringEscape();
    return name.replace(escape, escape + escape)
        .replace("_", escape + "_")
        .replace("%", escape + "%");
  }

  private String quoted(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
