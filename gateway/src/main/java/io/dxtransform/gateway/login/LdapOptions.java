package io.dxtransform.gateway.login;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} that describe an LDAP directory. */
public final class LdapOptions {
  @Option(
      names = "--ldap-url",
      paramLabel = "URL",
      description =
          "An LDAP server that checks passwords: ldaps://HOST, or ldap://HOST with StartTLS.")
  public @Nullable String url;

  @Option(
      names = "--ldap-bind",
      paramLabel = "PATTERN",
      description = "The name to bind as, such as uid={user},ou=people,dc=corp or {user}@corp.com.")
  public @Nullable String bind;

  @Option(
      names = "--ldap-group-base",
      paramLabel = "DN",
      description = "Where to search for the user's groups. Without it a user has none.")
  public @Nullable String groupBase;

  @Option(
      names = "--ldap-group-filter",
      paramLabel = "FILTER",
      description = "Finds those groups, by {dn} or {user}. Default: ${DEFAULT-VALUE}")
  public String groupFilter = "(|(member={dn})(uniqueMember={dn}))";

  @Option(
      names = "--ldap-group-attribute",
      paramLabel = "NAME",
      description =
          "Takes the groups from this attribute of what the filter finds, such as memberOf.")
  public @Nullable String groupAttribute;

  @Option(
      names = "--ldap-names",
      paramLabel = "REGEX",
      description = "With --users, the names that log in by LDAP. All others use the file.")
  public @Nullable String names;

  @Option(
      names = "--ldap-ca",
      paramLabel = "FILE",
      description = "The PEM certificates that the LDAP server's must lead to. Default: Java's.")
  public @Nullable Path authorities;
}
