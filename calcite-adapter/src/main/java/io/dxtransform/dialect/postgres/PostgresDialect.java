package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.CommitProbe;
import io.dxtransform.dialect.Connections;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.Settings;
import io.dxtransform.dialect.Trait;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** PostgreSQL through pgjdbc. */
public final class PostgresDialect extends Dialect {
  public static final Set<Trait> TRAITS =
      Collections.unmodifiableSet(
          EnumSet.of(
              Trait.NESTED_COMMENTS,
              Trait.POSTGRES_TOKENS,
              Trait.DOLLAR_AND_UNICODE_QUOTES,
              Trait.RESERVED_OFFSET,
              Trait.FORWARD_CTES,
              Trait.STRICT_COMPARISONS,
              Trait.WHOLE_ROWS,
              Trait.LATERAL_GUARD,
              Trait.KEY_GROUPING,
              Trait.CURSORS,
              Trait.USER_OPERATORS,
              Trait.DOMAINS,
              Trait.SEARCH_PATH,
              Trait.LIMIT));

  private static final Set<String> SYSTEM_COLUMNS =
      new HashSet<>(Arrays.asList("ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"));
  private static final int LONGEST_NAME = 63;

  private final ValueCodec values = new PostgresValues(connection);
  private final SessionCommands sessionCommands = new PostgresSessionCommands(queries);
  private final PostgresSettings settings;
  private final CatalogReader reader;
  private final Catalog catalog;
  private final Rewriting rewriting;

  public PostgresDialect(Connections connections) throws SQLException {
    super(connections.session(), EnumSet.copyOf(TRAITS));
    int version = connection.getMetaData().getDatabaseMajorVersion();
    settings = new PostgresSettings(connection);
    rewriting = new PostgresRewriting(this, new PostgresWords(queries), settings);
    reader = new CatalogReader(connections, settings, version);
    catalog = new PostgresCatalog(reader, settings, version);
  }

  @Override
  public ValueCodec values() {
    return values;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public SessionCommands sessionCommands() {
    return sessionCommands;
  }

  @Override
  public Rewriting rewriting() {
    return rewriting;
  }

  /** Only ASCII letters fold. */
  @Override
  public String fold(String word) {
    char[] letters = word.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }

  /** The server cuts every name to 63 bytes of the database's encoding. */
  @Override
  public String columnKey(String name) {
    String cut = StringUtils.left(name, LONGEST_NAME);
    while (cut.length() * 3 > LONGEST_NAME
        && isUtf8()
        && cut.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      cut = cut.substring(0, cut.offsetByCodePoints(cut.length(), -1));
    }
    return cut;
  }

  private boolean isUtf8() {
    return settings.database().encoding.equals("UTF8");
  }

  /** In an encoding of single bytes, the server's locale also folds letters beyond ASCII. */
  @Override
  public @Nullable String misreads(String name, boolean quoted) {
    PostgresSettings.State database = settings.database();
    boolean singleBytes = database.longestCharacter == 1 && !database.encoding.equals("SQL_ASCII");
    if (singleBytes && !quoted && !fold(name).equals(name.toLowerCase(Locale.ROOT))) {
      return "in the encoding " + database.encoding + " a name with such capitals needs quotes";
    }
    boolean mayBeCut = name.chars().map(c -> c < 128 ? 1 : 4).sum() > LONGEST_NAME;
    return mayBeCut && !singleBytes && !isUtf8()
        ? "a long name might be cut short in the encoding " + database.encoding
        : null;
  }

  @Override
  public CommitProbe commitProbe() {
    return reader;
  }

  @Override
  public SQLException relocate(SQLException error, IntUnaryOperator position) {
    return ErrorPositions.move(error, position);
  }

  @Override
  public boolean isSystemColumn(String name) {
    return SYSTEM_COLUMNS.contains(name);
  }

  @Override
  public int jdbcType(FieldType type) {
    return type.kind() == Kind.BOOL
        ? Types.BIT
        : type.kind() == Kind.BYTES ? Types.BINARY : type.jdbcType();
  }

  @Override
  public String typeName(FieldType type) {
    if (type.jdbcType() == Types.ARRAY) {
      return "text[]".equals(type.sourceName()) ? "_text" : "_varchar";
    }
    return PostgresTypes.nameOf(type.jdbcType());
  }

  @Override
  public boolean textHoldsNul() {
    return false;
  }

  @Override
  public boolean streamsOnlyInTransaction() {
    return true;
  }

  @Override
  public boolean stopsEarly() throws SQLException {
    return !connection.getAutoCommit();
  }
}
