package io.dxtransform.gateway.login;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static io.dxtransform.gateway.login.TestLogins.stateOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.StringPreparation;
import io.dxtransform.gateway.net.SocketPair;
import io.dxtransform.gateway.net.TestCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScramExchangeTest {
  private static final String PLAIN = "SCRAM-SHA-256";
  private static final String PLUS = "SCRAM-SHA-256-PLUS";
  private static final String BOUND = "p=tls-server-end-point,,";
  private static final String BARE = "n=,r=clientnonce";

  @TempDir static Path folder;
  private static TestLogins known;
  private static SocketPair plain;
  private static SocketPair tls;

  @BeforeAll
  static void open() throws Exception {
    known = new TestLogins(folder);
    plain = new SocketPair(null, false);
    tls = new SocketPair(TestCertificate.of(folder, "localhost"), false).withTls(0);
  }

  @AfterAll
  static void close() throws IOException {
    plain.close();
    tls.close();
  }

  private static ScramExchange begin(SocketPair over, String name) throws SQLException {
    return known.newLogins(null).begin(over.accepted, name).scram();
  }

  private static String first(ScramExchange exchange, String mechanism, String message)
      throws SQLException {
    return new String(exchange.first(mechanism, message.getBytes(ISO_8859_1)), ISO_8859_1);
  }

  private static byte[] salted(String challenge, String password) {
    byte[] salt = Secrets.decode(challenge.split(",")[1].substring(2));
    return ScramFunctions.saltedPassword(
        SCRAM_SHA_256, StringPreparation.NO_PREPARATION, password.toCharArray(), salt, 4096);
  }

  /** The client's last message. The binding is its first header, and then the channel's data. */
  private static byte[] answer(String challenge, String binding, byte[] salted) {
    String signed =
        "c=" + Secrets.encode(binding.getBytes(ISO_8859_1)) + "," + challenge.split(",")[0];
    byte[] key = ScramFunctions.clientKey(SCRAM_SHA_256, salted);
    byte[] signature =
        ScramFunctions.clientSignature(
            SCRAM_SHA_256,
            ScramFunctions.storedKey(SCRAM_SHA_256, key),
            BARE + "," + challenge + "," + signed);
    return (signed + ",p=" + Secrets.encode(ScramFunctions.clientProof(key, signature)))
        .getBytes(ISO_8859_1);
  }

  private static Login logIn(ScramExchange exchange, String header, String channel, String password)
      throws SQLException {
    String challenge = first(exchange, header.equals(BOUND) ? PLUS : PLAIN, header + BARE);
    exchange.last(answer(challenge, header + channel, salted(challenge, password)));
    return exchange.login();
  }

  @Test
  void theVerifierAgreesWithTheExampleInRfc7677() {
    Verifier verifier =
        Verifier.parse(
            "SCRAM-SHA-256$4096:W22ZaJ0SNY7soEsUEjb6gQ==$WG5d8oPm3OtcPnkdi4Uo7BkeZkBFzpcXkuLmtbsT4qY=:wfPLwcE6nTWhTAmQ7tl2KeoiWGPlZqQxSrmfPwDl2dU=");
    String nonce = "r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
    String messages =
        "n=user,r=rOprNGfwEbeRWgbNEkqO,"
            + nonce
            + ",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096,c=biws,"
            + nonce;

    assertThat(verifier.acceptsPassword("pencil")).isTrue();
    assertThat(
            verifier.acceptsProof(
                Secrets.decode("dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="), messages))
        .isTrue();
    assertThat(verifier.serverSignature(messages))
        .isEqualTo("6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
  }

  @Test
  void theRightPasswordLogsIn() throws SQLException {
    String channel = new String(tls.accepted.serverEndPoint(), ISO_8859_1);
    assertThat(logIn(begin(plain, "ann"), "n,,", "", "pencil").user()).isEqualTo("ann");
    assertThat(logIn(begin(plain, "ann"), "y,,", "", "pencil").user()).isEqualTo("ann");
    assertThat(logIn(begin(tls, "ann"), "n,,", "", "pencil").user()).isEqualTo("ann");
    assertThat(logIn(begin(tls, "ann"), BOUND, channel, "pencil").method()).isEqualTo("scram");
  }

  @Test
  void aRelayThroughAnotherCertificateFails() {
    assertThat(stateOf(() -> logIn(begin(tls, "ann"), BOUND, "x".repeat(32), "pencil")))
        .isEqualTo("28000");
    assertThat(stateOf(() -> logIn(begin(tls, "ann"), "y,,", "", "pencil"))).isEqualTo("08P01");
    assertThat(stateOf(() -> logIn(begin(plain, "ann"), BOUND, "", "pencil"))).isEqualTo("08P01");
    assertThat(stateOf(() -> first(begin(tls, "ann"), PLUS, "n,," + BARE))).isEqualTo("08P01");
  }

  @Test
  void anUnknownUserLooksLikeAWrongPassword() throws Exception {
    for (String name : List.of("ann", "bob")) {
      assertThatThrownBy(() -> logIn(begin(plain, name), "n,,", "", "pen"))
          .hasMessage("password authentication failed for user \"" + name + "\"");
      assertThat(known.failures).last().isEqualTo(name + " scram 28P01");
    }
    String before = saltAndCount("bob");
    known.file.add("carl", "x");
    assertThat(saltAndCount("bob"))
        .isEqualTo(before)
        .hasSameSizeAs(saltAndCount("ann"))
        .endsWith(",i=4096")
        .isNotEqualTo(saltAndCount("eve"));
  }

  private static String saltAndCount(String name) throws SQLException {
    return first(begin(plain, name), PLAIN, "n,," + BARE).split(",", 2)[1];
  }

  @Test
  void anAnswerToAnEarlierChallengeFails() throws SQLException {
    String challenge = first(begin(plain, "ann"), PLAIN, "n,," + BARE);
    byte[] recorded = answer(challenge, "n,,", salted(challenge, "pencil"));
    ScramExchange later = begin(plain, "ann");
    first(later, PLAIN, "n,," + BARE);
    assertThat(stateOf(() -> later.last(recorded))).isEqualTo("08P01");
    assertThat(stateOf(() -> begin(plain, "ann").last(recorded))).isEqualTo("08P01");
  }

  @Test
  void aDamagedMessageFailsCleanly() throws SQLException {
    Random random = new Random(1);
    byte[] salted = salted(first(begin(plain, "ann"), PLAIN, "n,," + BARE), "pencil");
    for (int round = 0; round < 3000; round++) {
      ScramExchange exchange = begin(tls, "ann");
      String good = "n,," + BARE;
      String hello = round % 2 == 0 ? good : damaged(good, random);
      String state =
          stateOf(
              () -> {
                String last =
                    new String(answer(first(exchange, PLAIN, hello), "n,,", salted), ISO_8859_1);
                exchange.last(
                    (hello.equals(good) ? damaged(last, random) : last).getBytes(ISO_8859_1));
              });
      assertThat(state).isIn("08P01", "28000", "28P01");
    }
  }

  /** It leaves the last two characters, of which base 64 ignores some bits. */
  private static String damaged(String message, Random random) {
    int at = random.nextInt(message.length() - 2);
    String piece =
        List.of(
                "",
                ",",
                ",,",
                "=",
                "\0",
                "\377",
                "\n",
                ",m=x",
                ",p=",
                "a".repeat(9000),
                ",a=b".repeat(2000))
            .get(random.nextInt(11));
    String result =
        message.substring(0, at)
            + piece
            + (random.nextInt(4) == 0 ? "" : message.substring(at + random.nextInt(2)));
    return result.equals(message) ? "" : result;
  }
}
