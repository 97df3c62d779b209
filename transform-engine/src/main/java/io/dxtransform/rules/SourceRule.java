package io.dxtransform.rules;

import io.dxtransform.rules.json.RulesNode;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of {@code sources}, or the connection of a DataX job's reader. */
public final class SourceRule {
  private final @Nullable String name;
  private final String url;
  private final @Nullable String user;
  private final @Nullable String password;
  private final @Nullable String schema;
  private final @Nullable RulesNode encrypted;

  SourceRule(
      @Nullable String name,
      RulesNode url,
      @Nullable RulesNode user,
      @Nullable RulesNode password,
      @Nullable RulesNode schema) {
    this.name = name;
    this.url = url.nonEmptyText();
    this.user = user == null ? null : user.text();
    this.password = password == null ? null : password.text();
    this.schema = schema == null ? null : schema.nonEmptyText();
    encrypted = isEncrypted(password) ? password : isEncrypted(user) ? user : null;
  }

  private static boolean isEncrypted(@Nullable RulesNode value) {
    return value != null && value.key().startsWith("*");
  }

  /** The members of {@code sources}, with their keys checked and nothing evaluated. */
  static List<RulesNode> entries(RulesNode root) {
    Set<String> names = new HashSet<>();
    List<RulesNode> entries = root.section("sources").members();
    for (RulesNode entry : entries) {
      entry.only("url", "user", "password", "schema").get("url");
      if (!names.add(NamePattern.fold(entry.key()))) {
        throw entry.error("duplicate key \"" + entry.key() + "\", since letter case is ignored");
      }
    }
    return entries;
  }

  static SourceRule of(RulesNode entry) {
    return new SourceRule(
        entry.expandedKey(),
        entry.get("url"),
        entry.find("user"),
        entry.find("password"),
        entry.find("schema"));
  }

  /** The schema's name in Calcite; null for a job's connection, which acts as the real URL. */
  public @Nullable String name() {
    return name;
  }

  public String url() {
    return url;
  }

  public @Nullable String user() {
    return user;
  }

  /** Fails if a job's login is encrypted, so ask only when the client gave none. */
  public @Nullable String password() throws SQLException {
    if (encrypted != null) {
      throw encrypted
          .error(
              "this value is encrypted with DataX's own key, which dxtransform does not read. Give"
                  + " the user and password with the connection, or write \"password\":"
                  + " \"${env.NAME}\" in the job")
          .toSqlException();
    }
    return password;
  }

  public @Nullable String schema() {
    return schema;
  }
}
