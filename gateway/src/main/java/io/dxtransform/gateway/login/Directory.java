package io.dxtransform.gateway.login;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import com.unboundid.ldap.sdk.RDN;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.HostNameSSLSocketVerifier;
import io.dxtransform.gateway.net.Pem;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** An LDAP server, which checks a password by a bind and then tells the user's groups. */
public final class Directory {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(user|dn)}");

  private final LDAPURL url;
  private final String bind;
  private final @Nullable String groupBase;
  private final String groupFilter;
  private final @Nullable String groupAttribute;
  private final Pattern names;
  private final SSLSocketFactory tls;
  private final Consumer<String> log;

  /**
   * Checks the options, and throws IllegalArgumentException for a wrong one. It does not connect.
   */
  public Directory(LdapOptions options, Consumer<String> log) throws IOException {
    if (options.bind == null || !options.bind.contains("{user}")) {
      throw new IllegalArgumentException(
          "--ldap-url needs --ldap-bind, with {user} where the user's name goes.");
    } else if (!PLACEHOLDER.matcher(options.groupFilter).find()) {
      throw new IllegalArgumentException(
          "--ldap-group-filter needs {dn} or {user}, or every user would be in every group.");
    }
    this.log = log;
    bind = options.bind;
    groupFilter = options.groupFilter;
    groupAttribute = options.groupAttribute;
    names =
        Pattern.compile(
            Objects.toString(options.names, ".*"),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    tls = trusting(options.authorities);
    try {
      url = new LDAPURL(Objects.requireNonNull(options.url));
      groupBase = options.groupBase == null ? null : new DN(options.groupBase).toString();
      filter(groupFilter, "ann", "uid=ann");
    } catch (LDAPException e) {
      throw new IllegalArgumentException("An LDAP option is wrong: " + e.getMessage(), e);
    }
    if (!url.hostProvided() || url.baseDNProvided()) {
      throw new IllegalArgumentException(
          "--ldap-url takes a host and a port alone, as in ldaps://ldap.corp.");
    }
  }

  private static SSLSocketFactory trusting(@Nullable Path authorities) throws IOException {
    try {
      if (authorities == null) {
        return SSLContext.getDefault().getSocketFactory();
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate certificate : Pem.certificates(authorities)) {
        store.setCertificateEntry("authority " + store.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException("TLS towards the LDAP server cannot be set up: " + e.getMessage(), e);
    }
  }

  /** Whether this name logs in here, and not by the users file. */
  boolean claims(String name) {
    return names.matcher(name).matches();
  }

  /** Null if the name or the password is wrong. */
  @Nullable Login logIn(String typed, String password) throws SQLException {
    String user = typed.toLowerCase(Locale.ROOT);
    // LDAP takes a bind with an empty password for an anonymous one, which succeeds.
    if (password.isEmpty() || !isUsualSpelling(user) || !claims(user)) {
      return null;
    }
    String dn = bind.replace("{user}", bind.contains("=") ? escapeInDn(user) : user);
    try (LDAPConnection connection = connect()) {
      return binds(connection, dn, password) ? new Login(user, groups(connection, user, dn)) : null;
    } catch (LDAPException e) {
      log.accept("warning: the LDAP server " + url + " failed: " + e.getMessage());
      throw new SQLException("The gateway cannot ask its LDAP server. Its log says why.", "08004");
    }
  }

  /**
   * LDAP ignores spaces and invisible characters, and takes a full-width letter for the plain one.
   * Roles and the audit log need one name for each user.
   */
  private static boolean isUsualSpelling(String user) {
    return UsersFile.faultOf(user) == null
        && user.equals(user.strip())
        && !user.contains("  ")
        && user.matches("[\\p{L}\\p{N}!-~ ]+")
        && user.equals(user.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT))
        && Normalizer.isNormalized(user, Normalizer.Form.NFKC);
  }

  private static String escapeInDn(String value) {
    return new RDN("x", value).toMinimallyEncodedString().substring("x=".length());
  }

  private LDAPConnection connect() throws LDAPException {
    LDAPConnectionOptions options = new LDAPConnectionOptions();
    options.setConnectTimeoutMillis(TIMEOUT_MILLIS);
    options.setResponseTimeoutMillis(TIMEOUT_MILLIS);
    options.setUseSynchronousMode(true);
    options.setSSLSocketVerifier(new HostNameSSLSocketVerifier(true));
    String host = Objects.requireNonNull(url.getHost());
    if (url.getScheme().equals("ldaps")) {
      return new LDAPConnection(tls, options, host, url.getPort());
    }
    LDAPConnection connection = new LDAPConnection(options, host, url.getPort());
    try {
      var result = connection.processExtendedOperation(new StartTLSExtendedRequest(tls));
      if (!result.getResultCode().equals(ResultCode.SUCCESS)) {
        throw new LDAPException(result);
      }
      return connection;
    } catch (LDAPException e) {
      connection.close();
      throw e;
    }
  }

  /** Servers have several codes for an unknown or locked user, which must all look alike. */
  private boolean binds(LDAPConnection connection, String dn, String password)
      throws LDAPException {
    try {
      connection.bind(dn, password);
      return true;
    } catch (LDAPException e) {
      if (!e.getResultCode().isConnectionUsable()) {
        throw e;
      } else if (!e.getResultCode().equals(ResultCode.INVALID_CREDENTIALS)) {
        log.accept("warning: the LDAP server refused a bind as " + dn + ": " + e.getResultCode());
      }
      return false;
    }
  }

  private List<String> groups(LDAPConnection connection, String user, String dn)
      throws LDAPException {
    if (groupBase == null) {
      return List.of();
    }
    var found =
        connection.search(
            groupBase,
            SearchScope.SUB,
            filter(groupFilter, user, dn),
            Objects.requireNonNullElse(groupAttribute, SearchRequest.NO_ATTRIBUTES));
    return Objects.requireNonNull(found.getSearchEntries()).stream()
        .flatMap(this::groupsIn)
        .toList();
  }

  private Stream<String> groupsIn(SearchResultEntry found) {
    if (groupAttribute == null) {
      return Stream.of(found.getDN());
    }
    return Stream.ofNullable(found.getAttributeValues(groupAttribute)).flatMap(Arrays::stream);
  }

  private static Filter filter(String pattern, String user, String dn) throws LDAPException {
    return Filter.create(
        PLACEHOLDER
            .matcher(pattern)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        Filter.encodeValue(found.group(1).equals("dn") ? dn : user))));
  }
}
