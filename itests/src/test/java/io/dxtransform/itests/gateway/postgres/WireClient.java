package io.dxtransform.itests.gateway.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.ongres.scram.client.ScramClient;
import com.ongres.scram.common.exception.ScramException;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.postgresql.util.MD5Digest;

/** Sends PostgreSQL's messages one by one, and gives the answers as lines of text. */
final class WireClient implements AutoCloseable {
  static final int VERSION = 3 << 16;

  private final Socket socket;
  private final DataInputStream in;
  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  private byte[] cancelKey;

  /** A message from the server. */
  record Message(char type, ByteBuffer body) {}

  WireClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Logs in to a database directly. */
  static WireClient to(Database db) throws IOException {
    WireClient client =
        new WireClient(URI.create(db.bareUrl().substring("jdbc:".length())).getPort());
    client.logIn(VERSION, db.user(), Database.PASSWORD, "database", db.name());
    return client;
  }

  /** Logs in to a gateway. */
  static WireClient to(RunningGateway gateway, Database db, String user) throws IOException {
    WireClient client = new WireClient(gateway.port());
    assertThat(client.logIn(VERSION, user, RunningGateway.PASSWORD, "database", db.name()))
        .endsWith("Z I");
    return client;
  }

  /** A message's body. Strings end in a NUL, and a Short or Character takes two bytes or one. */
  static byte[] body(Object... parts) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    for (Object part : parts) {
      if (part instanceof String text) {
        out.write((text + "\0").getBytes(UTF_8));
      } else if (part instanceof Integer number) {
        out.writeInt(number);
      } else if (part instanceof Short number) {
        out.writeShort(number);
      } else if (part instanceof Character letter) {
        out.writeByte(letter);
      } else {
        out.write((byte[]) part);
      }
    }
    return out.toByteArray();
  }

  static byte[] message(char type, Object... parts) {
    byte[] body = body(parts);
    return body(type, body.length + 4, body);
  }

  static byte[] untyped(Object... parts) {
    byte[] body = body(parts);
    return body(body.length + 4, body);
  }

  WireClient add(byte[] bytes) {
    unsent.writeBytes(bytes);
    return this;
  }

  WireClient send() throws IOException {
    unsent.writeTo(socket.getOutputStream());
    unsent.reset();
    return this;
  }

  void endOutput() throws IOException {
    socket.shutdownOutput();
  }

  /** Gives the answers other than those about the password, up to ReadyForQuery or the end. */
  List<String> logIn(int version, String user, String password, String... parameters)
      throws IOException {
    add(untyped(version, "user", user, body((Object[]) parameters), "")).send();
    ScramClient scram =
        ScramClient.builder()
            .advertisedMechanisms(List.of("SCRAM-SHA-256"))
            .username("*")
            .password(password.toCharArray())
            .build();
    List<String> answers = new ArrayList<>();
    for (Message message = read(); message != null; message = message.type == 'Z' ? null : read()) {
      ByteBuffer body = message.body;
      if (message.type == 'K') {
        cancelKey = body.array();
      } else if (message.type != 'R') {
        answers.add(show(message));
      } else {
        answer(body, scram, user, password);
      }
    }
    return answers;
  }

  private void answer(ByteBuffer request, ScramClient scram, String user, String password)
      throws IOException {
    int kind = request.getInt();
    byte[] data = Arrays.copyOfRange(request.array(), 4, request.limit());
    if (kind == 5) {
      add(message('p', MD5Digest.encode(user.getBytes(UTF_8), password.getBytes(UTF_8), data), ""))
          .send();
    } else if (kind == 10) {
      byte[] first = scram.clientFirstMessage().toString().getBytes(UTF_8);
      add(message('p', "SCRAM-SHA-256", first.length, first)).send();
    } else if (kind == 11) {
      try {
        scram.serverFirstMessage(new String(data, UTF_8));
      } catch (ScramException e) {
        throw new IOException(e);
      }
      add(message('p', scram.clientFinalMessage().toString().getBytes(UTF_8))).send();
    }
  }

  /** The process ID and secret key. */
  byte[] cancelKey() {
    return cancelKey.clone();
  }

  /** Returns once the server has taken the request. */
  static void cancel(int port, byte[] key) throws IOException {
    try (WireClient other = new WireClient(port)) {
      assertThat(other.add(untyped(80877102, key)).send().read()).isNull();
    }
  }

  /** Null once the server has closed the connection. */
  Message read() throws IOException {
    try {
      char type = (char) in.readUnsignedByte();
      byte[] body = new byte[in.readInt() - 4];
      in.readFully(body);
      return new Message(type, ByteBuffer.wrap(body));
    } catch (EOFException | SocketException e) {
      return null;
    }
  }

  /** All that the server sends until it closes the connection. */
  byte[] readRest() throws IOException {
    try {
      return in.readAllBytes();
    } catch (SocketException e) {
      // It has closed with some of our bytes unread.
      return new byte[0];
    }
  }

  /** The answers up to ReadyForQuery, or to the end of the connection. */
  List<String> answers() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Message message = read(); message != null; message = message.type == 'Z' ? null : read()) {
      lines.add(show(message));
    }
    return lines;
  }

  List<String> query(String sql) throws IOException {
    return add(message('Q', sql)).send().answers();
  }

  /**
   * A message without what differs between a table and its copy, such as OIDs and the wording of
   * errors.
   */
  static String show(Message message) {
    ByteBuffer body = message.body;
    StringJoiner line = new StringJoiner(" ").add(String.valueOf(message.type));
    switch (message.type) {
      case 'T' -> {
        for (int left = body.getShort(); left > 0; left--) {
          String name = string(body);
          int type = body.getInt(body.position() + 6);
          line.add(
              name
                  + ":"
                  + (type < 16384 ? type : "own")
                  + (body.position(body.position() + 16).getShort() == 1 ? ":binary" : ""));
        }
      }
      case 'D' -> {
        for (int left = body.getShort(); left > 0; left--) {
          int length = body.getInt();
          line.add(length < 0 ? "NULL" : printable(body, length));
        }
      }
      case 'E', 'N' -> {
        for (byte code = body.get(); code != 0; code = body.get()) {
          String value = string(body);
          if (code == 'C'
              || code == 'P'
              || (code == 'V' && value.equals("FATAL"))
              || value.contains("SECRET")) {
            line.add(value);
          }
        }
      }
      case 'C' -> line.add(string(body));
      case 'S' -> line.add(string(body) + "=" + string(body));
      default -> {
        if (body.hasRemaining()) {
          line.add(printable(body, body.remaining()));
        }
      }
    }
    return line.toString();
  }

  private static String printable(ByteBuffer body, int length) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < length; i++) {
      byte next = body.get();
      text.append(
          next >= ' ' ? String.valueOf((char) next) : "%" + HexFormat.of().toHexDigits(next));
    }
    return text.toString();
  }

  private static String string(ByteBuffer body) {
    int start = body.position();
    while (body.get(body.position()) != 0) {
      body.get();
    }
    body.get();
    return new String(body.array(), start, body.position() - start - 1, UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
