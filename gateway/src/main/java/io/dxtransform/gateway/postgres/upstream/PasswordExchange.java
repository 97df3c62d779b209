package io.dxtransform.gateway.postgres.upstream;

import com.ongres.scram.client.ScramClient;
import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.ServerFirstMessage;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.exception.ScramException;
import com.ongres.scram.common.util.TlsServerEndpoint;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.util.MD5Digest;

/** Answers the source's request for a password, in whichever form it asks. */
final class PasswordExchange {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int OK = 0;
  private static final int CLEAR_TEXT = 3;
  private static final int MD5 = 5;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;

  private final String user;
  private final String password;
  private final String channelBinding;
  private final Socket socket;
  private final Map<String, byte[]> saltedPasswords;
  private final String nonce = ScramFunctions.nonce(24, RANDOM);
  private final List<String> offered = new ArrayList<>();
  private @Nullable ScramClient scram;
  private boolean serverIsProven;

  /**
   * The map keeps the password's hash by its salt, since making that takes most of a login's time.
   */
  PasswordExchange(Properties options, Socket socket, Map<String, byte[]> saltedPasswords) {
    this.saltedPasswords = saltedPasswords;
    this.user = options.getProperty("user", "");
    this.password = options.getProperty("password", "");
    this.channelBinding = String.valueOf(PGProperty.CHANNEL_BINDING.getOrDefault(options));
    this.socket = socket;
  }

  /** Takes a loaded Authentication message. */
  void answer(MessageReader in, MessageWriter out) throws IOException, SQLException {
    int request = in.int32();
    if (request < SASL && !serverIsProven && (scram != null || channelBinding.equals("require"))) {
      throw SqlState.CANNOT_CONNECT.error("The source did not prove itself by SCRAM.");
    }
    try {
      switch (request) {
        case OK -> {}
        case CLEAR_TEXT -> out.begin('p').string(password).end();
        case MD5 ->
            out.begin('p')
                .bytes(MD5Digest.encode(utf8(user), utf8(password), in.bytes(4)))
                .int8(0)
                .end();
        case SASL -> startScram(in, out);
        case SASL_CONTINUE -> {
          continueScram(rest(in));
          out.begin('p').bytes(utf8(scram().clientFinalMessage().toString())).end();
        }
        case SASL_FINAL -> {
          scram().serverFinalMessage(rest(in));
          serverIsProven = true;
        }
        default ->
            throw SqlState.CANNOT_CONNECT.error(
                "The source asks for a login other than by password or certificate.");
      }
    } catch (ScramException | GeneralSecurityException | IllegalArgumentException e) {
      throw SqlState.CANNOT_CONNECT.error("The SCRAM login to the source failed.", e);
    }
    out.flush();
  }

  private void startScram(MessageReader in, MessageWriter out)
      throws IOException, SQLException, GeneralSecurityException {
    for (String name = in.string(); !name.isEmpty(); name = in.string()) {
      offered.add(name);
    }
    scram = client(stage -> stage.password(password.toCharArray()));
    if (channelBinding.equals("require") && !scram.getScramMechanism().isPlus()) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL requires channel binding, which the source does not offer.");
    }
    out.begin('p')
        .string(scram.getScramMechanism().getName())
        .value(utf8(scram.clientFirstMessage().toString()))
        .end();
  }

  /**
   * The library takes a hash only at the start, before the salt is known. So the exchange starts
   * anew.
   */
  private void continueScram(String challenge)
      throws IOException, ScramException, GeneralSecurityException {
    ScramMechanism mechanism = scram().getScramMechanism();
    ServerFirstMessage first = scram().serverFirstMessage(challenge);
    byte[] salted =
        saltedPasswords.computeIfAbsent(
            first.getSalt() + ":" + first.getIterationCount(),
            key ->
                ScramFunctions.saltedPassword(
                    mechanism,
                    StringPreparation.POSTGRESQL_PREPARATION,
                    password.toCharArray(),
                    Base64.getDecoder().decode(first.getSalt()),
                    first.getIterationCount()));
    scram = client(stage -> stage.saltedPassword(salted.clone()));
    scram.clientFirstMessage();
    scram.serverFirstMessage(challenge);
  }

  private ScramClient client(
      Function<ScramClient.PasswordBuildStage, ScramClient.FinalBuildStage> secret)
      throws IOException, GeneralSecurityException {
    ScramClient.FinalBuildStage builder =
        secret
            .apply(ScramClient.builder().advertisedMechanisms(offered).username("*"))
            .nonceSupplier(() -> nonce);
    if (socket instanceof SSLSocket tls && !channelBinding.equals("disable")) {
      X509Certificate certificate = (X509Certificate) tls.getSession().getPeerCertificates()[0];
      builder.channelBinding(
          TlsServerEndpoint.TLS_SERVER_END_POINT,
          TlsServerEndpoint.getChannelBindingHash(certificate));
    }
    return builder.build();
  }

  private ScramClient scram() throws ProtocolException {
    if (scram == null) {
      throw new ProtocolException("SCRAM has not started");
    }
    return scram;
  }

  private static String rest(MessageReader in) throws ProtocolException {
    return new String(in.bytes(in.left()), StandardCharsets.UTF_8);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
