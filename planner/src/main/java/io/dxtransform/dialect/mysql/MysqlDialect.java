package io.dxtransform.dialect.mysql;

import io.dxtransform.catalog.Name;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.HarmlessBuiltIns;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.dialect.Trait;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SQL of MySQL and MariaDB. */
public final class MysqlDialect extends Dialect {
  static final HarmlessBuiltIns BUILT_INS =
      new HarmlessBuiltIns(MysqlDialect.class, name -> name.toLowerCase(Locale.ROOT));

  private final MysqlSession session;
  private final Rewriting rewriting;

  public MysqlDialect(MysqlSession session) {
    super(
        session,
        new MysqlSessionCommands(session),
        traitsOf(session),
        "STRAIGHT_JOIN PROCEDURE DUAL SQL_NO_CACHE");
    this.session = session;
    rewriting = new MysqlRewriting(session);
  }

  private static Set<Trait> traitsOf(MysqlSession session) {
    Set<Trait> traits =
        EnumSet.of(
            Trait.HASH_COMMENTS,
            Trait.EXECUTABLE_COMMENTS,
            Trait.DIGITS_START_NAMES,
            Trait.BACKTICKS,
            Trait.BACKSLASH_MISREAD_IN_NAMES,
            Trait.MODAL_OPERATORS,
            Trait.SCHEMA_BEFORE_ALIAS,
            Trait.MULTI_TABLE_WRITES,
            Trait.DESCRIBE_TABLE,
            Trait.LIMIT,
            Trait.LIMIT_WITH_COMMA,
            Trait.TYPED_LABELS,
            Trait.KEY_GROUPING,
            Trait.DEFINER_IS_CURRENT_USER,
            Trait.TRIMMED_CHARS,
            Trait.ZERO_DATES,
            Trait.DIAGNOSTICS,
            Trait.EXCLUSIVE_STREAMS,
            Trait.CATALOG_IS_SCHEMA);
    if (session.isMariaDb()) {
      traits.add(Trait.FORWARD_CTES);
    }
    return traits;
  }

  @Override
  public @Nullable StepInput stepInput(FieldType type) {
    if (MysqlTypes.is(type, "timestamp") && type.kind() == Kind.DATETIME) {
      return MysqlInput.TIMESTAMP;
    }
    boolean text =
        type.kind() == Kind.STRING || (type.kind() == Kind.OTHER && type.jdbcType() != Types.OTHER);
    return text && !keepsText() ? MysqlInput.TEXT : null;
  }

  /**
   * Connector/J decodes each column by its own character set, and MariaDB's driver all as UTF-8.
   */
  private boolean keepsText() {
    try {
      String charset = session.resultCharset();
      return charset.equals("utf8mb4") || (session.usesConnectorJ() && charset.equals("none"));
    } catch (SQLException e) {
      // Bytes are right in any session, and the scan reports the failure.
      return false;
    }
  }

  @Override
  public Rewriting rewriting() {
    return rewriting;
  }

  @Override
  public @Nullable ColumnListing columnListing(Name table) {
    return MysqlColumnListing.of(this, session.isMariaDb(), table);
  }

  @Override
  public boolean findsPrefixes(@Nullable String collation) {
    return String.valueOf(collation).matches(".*_(bin|general_ci|0900_ai_ci)");
  }

  @Override
  public boolean canHold(String text, @Nullable String collation) {
    return String.valueOf(collation).startsWith("utf8mb4");
  }

  /** The server folds each letter alone, so a dotted capital I is an i, and no sigma is final. */
  @Override
  public String columnKey(String name) {
    return name.replace('\u0130', 'i').replace('\u03a3', '\u03c3').toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean isSystemColumn(String name) {
    return name.equalsIgnoreCase("_rowid");
  }

  @Override
  public int jdbcType(FieldType type) {
    if (type.jdbcType() == Types.BOOLEAN && session.usesConnectorJ()) {
      return Types.BIT;
    }
    return type.jdbcType() == Types.NUMERIC ? Types.DECIMAL : type.jdbcType();
  }

  @Override
  public String typeName(FieldType type) {
    return JDBCType.valueOf(jdbcType(type)).getName();
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }
}
