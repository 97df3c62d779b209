package io.dxtransform.gateway.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Random;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class ClientConnectionTest {
  @TempDir Path folder;

  private SocketPair open(boolean tls) throws Exception {
    SocketPair pair = new SocketPair(TestCertificate.of(folder, "localhost"), false);
    return tls ? pair.withTls(0) : pair;
  }

  @Test
  void tlsStartsAfterItsFirstBytesWereRead() throws Exception {
    try (SocketPair pair = open(false).withTls(8, "postgresql")) {
      pair.client.getOutputStream().write(7);
      assertThat(pair.accepted.in().read()).isEqualTo(7);
      assertThat(pair.accepted.negotiatedProtocol()).isEqualTo("postgresql");
    }
  }

  @Test
  void aClientThatAsksForAnotherProtocolIsRefused() throws Exception {
    try (SocketPair pair = open(false)) {
      assertThatThrownBy(() -> pair.withTls(0, "h2")).isInstanceOf(SSLException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void askingWhetherTheClientHasGoneLosesNoByte(boolean tls) throws Exception {
    Random random = new Random(1);
    byte[] sent = new byte[40_000];
    random.nextBytes(sent);
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    try (SocketPair pair = open(tls)) {
      for (int at = 0; at < sent.length; at += 1000) {
        pair.client.getOutputStream().write(sent, at, 1000);
        assertThat(pair.accepted.hasGone()).isFalse();
        received.write(pair.accepted.in().readNBytes(random.nextInt(1000)));
      }
      received.write(pair.accepted.in().readNBytes(sent.length - received.size()));
    }
    assertThat(received.toByteArray()).isEqualTo(sent);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatSaysGoodbyeAndClosesHasGone(boolean tls) throws Exception {
    try (SocketPair pair = open(tls)) {
      pair.client.getOutputStream().write('X');
      pair.client.close();
      while (!pair.accepted.hasGone()) {
        Thread.onSpinWait();
      }
      assertThat(pair.accepted.in().read()).isEqualTo('X');
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterItsInputIsEndedAClientCanStillBeToldWhy(boolean tls) throws Exception {
    try (SocketPair pair = open(tls)) {
      pair.accepted.endInput();
      assertThat(pair.accepted.in().read()).isEqualTo(-1);
      pair.accepted.out().write('E');
      assertThat(pair.client.getInputStream().read()).isEqualTo('E');
    }
  }
}
