package io.dxtransform.gateway.login;

import static io.dxtransform.gateway.login.TestLogins.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import io.dxtransform.gateway.net.SocketPair;
import io.dxtransform.gateway.net.TestCertificate;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against UnboundID's LDAP server on loopback. */
class DirectoryTest {
  private static final String ODD = "o,d=d+(*)\\$1{dn}";

  private static final String ANY = "objectClass: extensibleObject";

  @TempDir static Path folder;
  private static TestCertificate certificate;
  private static InMemoryDirectoryServer server;

  private final List<String> log = new ArrayList<>();
  private final LdapOptions options = new LdapOptions();

  @BeforeAll
  static void start() throws Exception {
    certificate = TestCertificate.of(folder, "localhost");
    SSLContext tls = certificate.context();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=corp");
    config.setEnforceSingleStructuralObjectClass(false);
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig("startTls", loopback, 0, tls.getSocketFactory()),
        InMemoryListenerConfig.createLDAPConfig("plain", loopback, 0, null),
        InMemoryListenerConfig.createLDAPSConfig(
            "ldaps", loopback, 0, tls.getServerSocketFactory(), null));
    server = new InMemoryDirectoryServer(config);
    String odd = "uid=o\\,d\\=d\\+(*)\\\\$1{dn},dc=corp";
    server.add("dn: dc=corp", ANY, "dc: corp");
    server.add(
        "dn: uid=lee,dc=corp",
        ANY,
        "uid: lee",
        "userPassword: secret",
        "seeAlso: cn=north,dc=corp");
    server.add("dn: " + odd, ANY, "userPassword: secret");
    server.add("dn: cn=support,dc=corp", ANY, "member: uid=lee,dc=corp", "description: lee");
    server.add("dn: cn=odd,dc=corp", ANY, "member: " + odd);
    server.startListening();
  }

  @AfterAll
  static void stop() {
    server.shutDown(true);
  }

  @BeforeEach
  void setOptions() {
    use("ldaps");
    options.bind = "uid={user},dc=corp";
    options.groupBase = "dc=corp";
    options.authorities = certificate.chain();
  }

  private void use(String listener) {
    options.url =
        (listener.equals("ldaps") ? "ldaps" : "ldap")
            + "://localhost:"
            + server.getListenPort(listener);
  }

  private Login logIn(String name, String password) throws Exception {
    return new Directory(options, log::add).logIn(name, password);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ldaps", "startTls"})
  void aUserGetsTheirGroupsAndOneSpellingOfTheirName(String listener) throws Exception {
    use(listener);
    Login login = logIn("LEE", "secret");
    assertThat(login.user()).isEqualTo("lee");
    assertThat(login.groups()).containsExactly("cn=support,dc=corp");
  }

  @Test
  void groupsCanComeByTheUsersNameOrFromTheUsersOwnEntry() throws Exception {
    options.groupFilter = "(description={user})";
    assertThat(logIn("lee", "secret").groups()).containsExactly("cn=support,dc=corp");
    options.groupFilter = "(uid={user})";
    options.groupAttribute = "seeAlso";
    assertThat(logIn("lee", "secret").groups()).containsExactly("cn=north,dc=corp");
  }

  @Test
  void aNameIsNeverReadAsPartOfAPattern() throws Exception {
    assertThat(logIn(ODD, "secret").groups()).containsExactly("cn=odd,dc=corp");
    options.groupFilter = "(description={user})";
    assertThat(logIn(ODD, "secret").groups()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "lee, wrong",
    "lee, ''",
    "nobody, secret",
    "*, secret",
    "'lee ', secret",
    "ｌee, secret",
    "l\u00adee, secret",
    "'', secret"
  })
  void anythingElseIsAWrongPassword(String name, String password) throws Exception {
    assertThat(logIn(name, password)).isNull();
  }

  @Test
  void noPasswordGoesToAServerWithoutTls() {
    use("plain");
    assertThat(stateOf(() -> logIn("lee", "secret"))).isEqualTo("08004");
    assertThat(log).singleElement().asString().contains(options.url);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ldaps", "startTls"})
  void noPasswordGoesToAServerThatIsNotTrusted(String listener) throws Exception {
    use(listener);
    options.authorities = TestCertificate.of(folder, "localhost").chain();
    assertThatThrownBy(() -> logIn("lee", "secret"))
        .hasMessage("The gateway cannot ask its LDAP server. Its log says why.");
  }

  @Test
  void theSpellingOfANameAloneSaysHowItLogsIn() throws Exception {
    options.names = "l.*";
    Logins logins = new TestLogins(folder).newLogins(new Directory(options, log::add));
    try (SocketPair tls = new SocketPair(certificate, false).withTls(0);
        SocketPair plain = new SocketPair(certificate, false)) {
      assertThat(logins.begin(tls.accepted, "ann").needsClearPassword()).isFalse();
      assertThat(logins.begin(tls.accepted, "absent").needsClearPassword()).isFalse();
      assertThat(logins.begin(tls.accepted, "lost").needsClearPassword()).isTrue();
      assertThat(logins.begin(tls.accepted, "Lee").checkPassword("secret").method())
          .isEqualTo("ldap");
      assertThat(stateOf(() -> logins.begin(tls.accepted, "lee").checkPassword("x")))
          .isEqualTo("28P01");
      assertThat(stateOf(() -> logins.begin(plain.accepted, "lee"))).isEqualTo("28000");
    }
  }
}
