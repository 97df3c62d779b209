package io.dxtransform.gateway.postgres.upstream;

import com.ongres.scram.client.ScramClient;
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
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.util.MD5Digest;

/** Answers the source's request for a password, in whichever form it asks. */
final class PasswordExchange {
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
  private @Nullable ScramClient scram;
  private boolean serverIsProven;

  PasswordExchange(Properties options, Socket socket) {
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
          scram().serverFirstMessage(rest(in));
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
    List<String> offered = new ArrayList<>();
    for (String name = in.string(); !name.isEmpty(); name = in.string()) {
      offered.add(name);
    }
    ScramClient.FinalBuildStage builder =
        ScramClient.builder()
            .advertisedMechanisms(offered)
            .username("*")
            .password(password.toCharArray());
    if (socket instanceof SSLSocket tls && !channelBinding.equals("disable")) {
      X509Certificate certificate = (X509Certificate) tls.getSession().getPeerCertificates()[0];
      builder.channelBinding(
          TlsServerEndpoint.TLS_SERVER_END_POINT,
          TlsServerEndpoint.getChannelBindingHash(certificate));
    }
    scram = builder.build();
    if (channelBinding.equals("require") && !scram.getScramMechanism().isPlus()) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL requires channel binding, which the source does not offer.");
    }
    out.begin('p')
        .string(scram.getScramMechanism().getName())
        .value(utf8(scram.clientFirstMessage().toString()))
        .end();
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
