package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.dialect.AllowList;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.HarmlessBuiltIns;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.dialect.Trait;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL. */
public final class PostgresDialect extends Dialect {
  static final HarmlessBuiltIns BUILT_INS =
      new HarmlessBuiltIns(PostgresDialect.class, name -> name);
  static final AllowList OPERATORS = new AllowList(PostgresDialect.class, "operators.txt");

  private static final Set<String> SYSTEM_COLUMNS =
      new HashSet<>(Arrays.asList("ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"));
  private static final int LONGEST_NAME = 63;

  private final PostgresSession session;

  private final Rewriting rewriting;
  private final Map<FieldType, Optional<StepInput>> inputs = new ConcurrentHashMap<>();

  public PostgresDialect(PostgresSession session) {
    super(
        session,
        new PostgresSessionCommands(session),
        EnumSet.of(
            Trait.NESTED_COMMENTS,
            Trait.ANY_CHARACTER_IN_NAMES,
            Trait.FREE_OPERATORS,
            Trait.EXTENDED_STRINGS,
            Trait.DOLLAR_AND_UNICODE_QUOTES,
            Trait.FORWARD_CTES,
            Trait.LIMIT,
            Trait.STRICT_COMPARISONS,
            Trait.WHOLE_ROWS,
            Trait.LATERAL_GUARD,
            Trait.KEY_GROUPING,
            Trait.USER_OPERATORS,
            Trait.SET_CONFIG,
            Trait.INDEX_COUNTERS,
            Trait.CONSTANT_SESSION_COMMANDS,
            Trait.DOMAINS,
            Trait.SEARCH_PATH,
            Trait.UUID_CASTS,
            Trait.CURSORS,
            Trait.ERRORS_END_TRANSACTIONS),
        "OFFSET ONLY RETURNING DO");
    this.session = session;

    rewriting = new PostgresRewriting(this, session);
  }

  @Override
  public @Nullable StepInput stepInput(FieldType type) {
    return inputs
        .computeIfAbsent(type, key -> Optional.ofNullable(PinnedText.of(key, session.zone())))
        .orElse(null);
  }

  @Override
  public Rewriting rewriting() {
    return rewriting;
  }

  @Override
  public @Nullable ColumnListing columnListing(Name table) {
    return PostgresColumnListing.of(this, table);
  }

  @Override
  public @Nullable String withoutCounters(Relation view) {
    return TableStatistics.zeroed(view, this);
  }

  @Override
  public boolean findsPrefixes(@Nullable String collation) {
    return collation == null;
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
    return session.encoding().equals("UTF8");
  }

  /** In an encoding of single bytes, the server's locale also folds letters beyond ASCII. */
  @Override
  public @Nullable String misreads(String name, boolean quoted) {

    boolean singleBytes =
        session.longestCharacter() == 1 && !session.encoding().equals("SQL_ASCII");
    if (singleBytes && !quoted && !fold(name).equals(name.toLowerCase(Locale.ROOT))) {
      return "in the encoding " + session.encoding() + " a name with such capitals needs quotes";
    }
    boolean mayBeCut = name.chars().map(c -> c < 128 ? 1 : 4).sum() > LONGEST_NAME;
    return mayBeCut && !singleBytes && !isUtf8()
        ? "a long name might be cut short in the encoding " + session.encoding()
        : null;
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
}
