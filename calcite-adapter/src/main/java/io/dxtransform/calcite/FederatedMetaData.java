package io.dxtransform.calcite;

import com.google.common.collect.ImmutableMap;
import com.google.common.reflect.Reflection;
import io.dxtransform.calcite.function.Like;
import io.dxtransform.calcite.read.Namespace;
import io.dxtransform.calcite.value.ClientValues;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.error.SqlState;
import io.dxtransform.result.Header;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a client can ask about a federation. It answers without Calcite. */
final class FederatedMetaData implements InvocationHandler {
  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String KEYS =
      "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME"
          + " FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY";
  private static final String COLUMNS =
      TABLE
          + "COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS"
          + " #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB"
          + " #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA"
          + " SCOPE_TABLE #SOURCE_DATA_TYPE IS_AUTOINCREMENT IS_GENERATEDCOLUMN";
  private static final String TYPES =
      "TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE"
          + " #CASE_SENSITIVE #SEARCHABLE #UNSIGNED_ATTRIBUTE #FIXED_PREC_SCALE #AUTO_INCREMENT"
          + " LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB"
          + " #NUM_PREC_RADIX";

  /** The methods that return true. */
  private static final Pattern TRUE_METHODS =
      Pattern.compile(
          "isReadOnly|nullsAreSortedHigh|nullPlusNonNullIsNull|storesMixedCase(Quoted)?Identifiers"
              + "|supports(ColumnAliasing|TableCorrelationNames|ExpressionsInOrderBy"
              + "|OrderByUnrelated|GroupBy.*|LikeEscapeClause|NonNullableColumns|.*OuterJoins"
              + "|SchemasInDataManipulation|SubqueriesIn.*|CorrelatedSubqueries|Union(All)?)");

  /** What these methods return. Any other that returns text or an int gives "" or 0. */
  private static final ImmutableMap<String, Object> CONSTANTS =
      ImmutableMap.<String, Object>builder()
          .put("getDatabaseProductName", "dxtransform")
          .put("getDatabaseProductVersion", "1.0")
          .put("getDatabaseMajorVersion", 1)
          .put("getJDBCMajorVersion", 4)
          .put("getJDBCMinorVersion", 2)
          .put("getSQLStateType", DatabaseMetaData.sqlStateSQL)
          .put("getResultSetHoldability", ResultSet.HOLD_CURSORS_OVER_COMMIT)
          .put("getIdentifierQuoteString", "\"")
          .put("getSearchStringEscape", "\\")
          .put("getCatalogSeparator", ".")
          .put("getCatalogTerm", "catalog")
          .put("getSchemaTerm", "schema")
          .put("getProcedureTerm", "procedure")
          .put(
              "getNumericFunctions",
              "ABS,CEILING,EXP,FLOOR,LOG10,MOD,POWER,ROUND,SIGN,SQRT,TRUNCATE")
          .put(
              "getStringFunctions",
              "CONCAT,LCASE,LEFT,LENGTH,LTRIM,REPEAT,REPLACE,RIGHT,RTRIM,SUBSTRING,UCASE")
          .put("getTimeDateFunctions", "CURDATE,HOUR,MINUTE,MONTH,NOW,QUARTER,YEAR")
          .put("getSystemFunctions", "IFNULL")
          .build();

  private final Namespace namespace;

  private FederatedMetaData(Namespace namespace) {
    this.namespace = namespace;
  }

  static DatabaseMetaData of(Namespace namespace) {
    return Reflection.newProxy(DatabaseMetaData.class, new FederatedMetaData(namespace));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Exception {
    @Nullable Object[] arguments = given == null ? new Object[2] : given;
    String name = method.getName();
    Class<?> type = method.getReturnType();
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(this, given);
    } else if (type == ResultSet.class) {
      return list(name, arguments).open();
    } else if (type == String.class) {
      return CONSTANTS.getOrDefault(name, "");
    } else if (name.equals("supportsResultSetType")
        || name.equals("supportsResultSetConcurrency")) {
      return !Objects.equals(arguments[0], ResultSet.TYPE_SCROLL_SENSITIVE)
          && !Objects.equals(arguments[arguments.length - 1], ResultSet.CONCUR_UPDATABLE);
    } else if (type == boolean.class) {
      return TRUE_METHODS.matcher(name).matches();
    } else if (type == int.class) {
      return CONSTANTS.getOrDefault(name, 0);
    } else if (type == long.class) {
      return 0L;
    } else if (type == RowIdLifetime.class) {
      return RowIdLifetime.ROWID_UNSUPPORTED;
    }
    throw SqlState.UNSUPPORTED.error(name + " is not supported across sources.");
  }

  private MetaDataRows list(String method, @Nullable Object[] arguments) throws SQLException {
    switch (method) {
      case "getCatalogs":
        return new MetaDataRows("TABLE_CAT");
      case "getTableTypes":
        return new MetaDataRows("TABLE_TYPE").add("TABLE").add("VIEW");
      case "getSchemas":
        MetaDataRows schemas = new MetaDataRows("TABLE_SCHEM TABLE_CATALOG");
        schemas(arguments).forEach(schema -> schemas.add(schema));
        return schemas;
      case "getTables":
        return tables(arguments);
      case "getColumns":
        return columns(arguments);
      case "getPrimaryKeys":
        return primaryKey(arguments);
      case "getTypeInfo":
        return types();
      case "getImportedKeys":
      case "getExportedKeys":
      case "getCrossReference":
        return new MetaDataRows(KEYS);
      default:
        return new MetaDataRows(TABLE.trim());
    }
  }

  private static List<String> matching(Collection<String> names, @Nullable Object pattern)
      throws SQLException {
    List<String> found = new ArrayList<>();
    for (String name : names) {
      if (pattern == null || Like.matches(name, (String) pattern, "\\", Character::toLowerCase)) {
        found.add(name);
      }
    }
    return found;
  }

  /** The schemas that match a method's second argument, in order. */
  private List<String> schemas(@Nullable Object[] arguments) throws SQLException {
    return matching(new TreeSet<>(namespace.schemas()), arguments[1]);
  }

  private List<SourceTable> describe(String schema, @Nullable Object pattern) throws SQLException {
    return namespace.describe(schema, matching(namespace.tables(schema), pattern));
  }

  private MetaDataRows tables(@Nullable Object[] arguments) throws SQLException {
    MetaDataRows tables =
        new MetaDataRows(
            TABLE
                + "TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION");
    String[] wanted = (String[]) arguments[3];
    for (String schema : schemas(arguments)) {
      List<String> names = matching(namespace.tables(schema), arguments[2]);
      for (Relation relation : namespace.relations(schema, names)) {
        String type = relation.nature() == Relation.Nature.TABLE ? "TABLE" : "VIEW";
        if (wanted == null || Arrays.asList(wanted).contains(type)) {
          tables.add(null, schema, relation.name().name(), type);
        }
      }
    }
    return tables.sortedBy(2).sortedBy(1).sortedBy(3);
  }

  private MetaDataRows columns(@Nullable Object[] arguments) throws SQLException {
    MetaDataRows columns = new MetaDataRows(COLUMNS);
    for (String schema : schemas(arguments)) {
      for (SourceTable table : describe(schema, arguments[2])) {
        int position = 0;
        for (Field field : namespace.columns(schema, table)) {
          position++;
          if (!matching(Collections.singleton(field.name()), arguments[3]).isEmpty()) {
            describeColumn(
                columns.add(null, schema, table.name().name(), field.name()), field, position);
          }
        }
      }
    }
    return columns;
  }

  private static void describeColumn(MetaDataRows columns, Field field, int position) {
    Header header = new Header(field);
    columns
        .with("DATA_TYPE", header.getColumnType())
        .with("TYPE_NAME", header.getColumnTypeName())
        .with("COLUMN_SIZE", header.getPrecision())
        .with("DECIMAL_DIGITS", header.getScale())
        .with("NUM_PREC_RADIX", 10)
        .with("NULLABLE", header.isNullable())
        .with("ORDINAL_POSITION", position)
        .with("IS_NULLABLE", field.nullable() ? "YES" : "NO")
        .with("IS_AUTOINCREMENT", "NO")
        .with("IS_GENERATEDCOLUMN", "NO");
  }

  /**
   * A key is not reported if a step changes one of its columns, since it may no longer be unique.
   */
  private MetaDataRows primaryKey(@Nullable Object[] arguments) throws SQLException {
    MetaDataRows keys = new MetaDataRows(TABLE + "COLUMN_NAME #KEY_SEQ PK_NAME");
    @Nullable Object[] patterns =
        Arrays.stream(arguments).map(FederatedMetaData::exactly).toArray();
    for (String schema : schemas(patterns)) {
      for (SourceTable table : describe(schema, patterns[2])) {
        List<Integer> key = table.relation().table().primaryKey();
        for (int i = 0; i < key.size() && key.stream().noneMatch(table::changes); i++) {
          keys.add(null, schema, table.name().name(), table.fields().get(key.get(i)).name(), i + 1);
        }
      }
    }
    return keys.sortedBy(3);
  }

  private static @Nullable String exactly(@Nullable Object name) {
    return name == null ? null : name.toString().replaceAll("[%_\\\\]", "\\\\$0");
  }

  private static MetaDataRows types() {
    Map<Integer, FieldType> byCode = new TreeMap<>();
    for (Domain domain : Domain.values()) {
      FieldType type = ClientValues.typeOf(domain);
      byCode.put(type.jdbcType(), type);
    }
    MetaDataRows types = new MetaDataRows(TYPES);
    for (FieldType type : byCode.values()) {
      String quote = type.kind() == Kind.STRING ? "'" : null;
      types.add(
          JDBCType.valueOf(type.jdbcType()).getName(),
          type.jdbcType(),
          type.precision(),
          quote,
          quote,
          null,
          DatabaseMetaData.typeNullable,
          quote == null ? 0 : 1,
          DatabaseMetaData.typeSearchable);
    }
    return types;
  }
}
