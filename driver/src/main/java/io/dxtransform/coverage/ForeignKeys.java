package io.dxtransform.coverage;

import io.dxtransform.catalog.Name;
import io.dxtransform.database.Queries;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Reads declared foreign keys, column by column. */
public final class ForeignKeys {
  private final DatabaseMetaData metadata;

  /** MySQL's databases are catalogs to JDBC, and schemas to the rules. */
  private final boolean bySchema;

  public ForeignKeys(DatabaseMetaData metadata) throws SQLException {
    this.metadata = metadata;
    bySchema = metadata.supportsSchemasInTableDefinitions();
  }

  /** Each column of a key from or to the table, with the column that it references. */
  public List<List<QualifiedColumn>> touching(Name table) throws SQLException {
    String schema = bySchema ? table.schema() : null;
    String catalog = bySchema || table.schema().isEmpty() ? null : table.schema();
    List<List<QualifiedColumn>> keys =
        ends(metadata.getImportedKeys(catalog, schema, table.name()));
    keys.addAll(ends(metadata.getExportedKeys(catalog, schema, table.name())));
    return keys;
  }

  private List<List<QualifiedColumn>> ends(ResultSet keys) throws SQLException {
    return Queries.readAll(keys, row -> Arrays.asList(end(row, "FK"), end(row, "PK")));
  }

  private QualifiedColumn end(ResultSet row, String side) throws SQLException {
    String schema = row.getString(side + (bySchema ? "TABLE_SCHEM" : "TABLE_CAT"));
    return new QualifiedColumn(
        new Name(Objects.toString(schema, ""), row.getString(side + "TABLE_NAME")),
        row.getString(side + "COLUMN_NAME"));
  }
}
