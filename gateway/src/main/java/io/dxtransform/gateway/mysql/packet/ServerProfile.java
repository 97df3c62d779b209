package io.dxtransform.gateway.mysql.packet;

import com.google.common.base.Splitter;
import io.dxtransform.database.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the gateway must know of the source before a client logs in. It is read at start-up. */
public final class ServerProfile {
  private static final String CHARACTER_SETS =
      "SELECT s.CHARACTER_SET_NAME, c.ID, s.MAXLEN FROM information_schema.CHARACTER_SETS s"
          + " JOIN %s c ON c.%s = s.DEFAULT_COLLATE_NAME";

  /** utf8mb4_general_ci, which every client knows. */
  private static final int USUAL_COLLATION = 45;

  private final String version;
  private final int release;
  private final boolean mariaDb;
  private final String database;
  private final String serverCollation;
  private final Map<String, CharacterSet> characterSets = new HashMap<>();
  private final Map<Integer, String> collationNames = new HashMap<>();
  private final Map<String, Integer> collationIds = new HashMap<>();

  public ServerProfile(Connection source) throws SQLException {
    Queries queries = new Queries(source);
    version = queries.text("SELECT VERSION() LIMIT 1");
    database = queries.text("SELECT DATABASE() LIMIT 1");
    serverCollation = queries.text("SELECT @@global.collation_server LIMIT 1");
    mariaDb = version.contains("MariaDB");
    release =
        Splitter.onPattern("\\D")
            .splitToStream(version)
            .limit(3)
            .mapToInt(Integer::parseInt)
            .reduce(0, (number, part) -> 100 * number + part);
    // From 10.10 on, MariaDB lists some collations only here with their numbers.
    boolean hasFullNames = mariaDb && release >= 101000;
    String table =
        "information_schema."
            + (hasFullNames ? "COLLATION_CHARACTER_SET_APPLICABILITY" : "COLLATIONS");
    String name = hasFullNames ? "FULL_COLLATION_NAME" : "COLLATION_NAME";
    String all = " LIMIT 65536";
    queries
        .list(
            CHARACTER_SETS.formatted(table, name) + all,
            row -> new CharacterSet(row.getString(1), row.getInt(2), row.getInt(3)))
        .forEach(set -> characterSets.put(set.name(), set));
    queries
        .list(
            "SELECT ID, " + name + " FROM " + table + all,
            row -> Map.entry(row.getInt(1), row.getString(2)))
        .forEach(
            collation -> {
              collationNames.put(collation.getKey(), collation.getValue());
              collationIds.put(collation.getValue(), collation.getKey());
            });
  }

  /** The version as the greeting has it. MariaDB 10 puts one first that old replicas accept. */
  public String announcedVersion() {
    return announcedRelease() == release ? version : "5.5.5-" + version;
  }

  /** The first version of the greeting, in the form of {@link #release}. */
  public int announcedRelease() {
    return mariaDb && release / 10000 == 10 ? 50505 : release;
  }

  /** The version as executable comments write it: 101106 for 10.11.6. */
  public int release() {
    return release;
  }

  public boolean isMariaDb() {
    return mariaDb;
  }

  /** That of the source's URL; empty if it names none. */
  public String database() {
    return database;
  }

  /** The greeting has one byte for it. */
  public int announcedCollation() {
    int id = collationIds.getOrDefault(serverCollation, USUAL_COLLATION);
    return id <= 0xFF ? id : USUAL_COLLATION;
  }

  /** A collation's name. For a number that the source lacks, it is one of utf8mb4. */
  public String collationName(int id) {
    return collationNames.getOrDefault(id, "utf8mb4_general_ci");
  }

  public int collationId(@Nullable String name) {
    return collationIds.getOrDefault(name, USUAL_COLLATION);
  }

  public CharacterSet characterSetOf(int collation) {
    String name = collationName(collation);
    int end = name.indexOf('_');
    return Objects.requireNonNull(characterSet(end < 0 ? name : name.substring(0, end)));
  }

  /** Null if the source has none of this name. DEFAULT is the server's own. */
  public @Nullable CharacterSet characterSet(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.equals("default")) {
      return characterSetOf(collationId(serverCollation));
    }
    CharacterSet found = characterSets.get(lower);
    return found == null && lower.equals("utf8") ? characterSets.get("utf8mb3") : found;
  }
}
