package io.dxtransform.rules;

import io.dxtransform.rules.json.RulesNode;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's address and login. It has no toString, which would show the password. */
final class SourceEntry implements SourceRule {
  private final @Nullable String name;
  private final String url;
  private final @Nullable String user;
  private final @Nullable String password;
  private final @Nullable String schema;
  private final @Nullable RulesNode encrypted;

  SourceEntry(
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

  static SourceEntry of(RulesNode entry) {
    return new SourceEntry(
        entry.expandedKey(),
        entry.get("url"),
        entry.find("user"),
        entry.find("password"),
        entry.find("schema"));
  }

  @Override
  public @Nullable String name() {
    return name;
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public @Nullable String user() {
    return user;
  }

  @Override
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

  @Override
  public @Nullable String schema() {
    return schema;
  }
}
