package io.dxtransform.itests.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A client of MySQL's protocol for what no driver sends. Each character of a text is one byte. */
final class MysqlWire implements AutoCloseable {
  /** Protocol 4.1 with plugins, several statements and local files, in utf8mb4. */
  static final String HELLO =
      "\u0085\u0082\u000b\0\0\0\0\1-"
          + "\0".repeat(23)
          + "ann\0 "
          + "x".repeat(32)
          + "caching_sha2_password\0";

  private final Socket socket;
  private final DataInputStream in;
  private int sequence;

  /** Connects, and reads the greeting. */
  MysqlWire(RunningGateway gateway) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), gateway.port());
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    read();
  }

  /** Logs in as ann. */
  static MysqlWire open(RunningGateway gateway) throws IOException {
    MysqlWire wire = new MysqlWire(gateway);
    wire.write(HELLO);
    assertThat(wire.sendPassword(RunningGateway.PASSWORD)).isEqualTo("ok");
    return wire;
  }

  /** Answers the request for the password that follows a wrong proof. */
  String sendPassword(String password) throws IOException {
    assertThat(read()).isEqualTo("\1\4");
    write(password + "\0");
    return answer();
  }

  static String int4(long value) {
    return ""
        + (char) (value & 255)
        + (char) (value >> 8 & 255)
        + (char) (value >> 16 & 255)
        + (char) (value >> 24 & 255);
  }

  /** A packet with its header. */
  static String framed(String content, int sequence) {
    return int4(content.length()).substring(0, 3) + (char) sequence + content;
  }

  void writeBytes(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  void write(String content) throws IOException {
    writeBytes(framed(content, sequence++));
  }

  void send(String command) throws IOException {
    sequence = 0;
    write(command);
  }

  String read() throws IOException {
    int header = Integer.reverseBytes(in.readInt());
    sequence = (header >>> 24) + 1;
    return new String(in.readNBytes(header & 0xFFFFFF), ISO_8859_1);
  }

  /** The packets up to an EOF packet, which is left out. */
  List<String> readToEof() throws IOException {
    List<String> packets = new ArrayList<>();
    for (String packet = read(); packet.charAt(0) != 0xFE; packet = read()) {
      packets.add(packet);
    }
    return packets;
  }

  /** Reads {@code ok}, {@code error STATE}, or short text rows as in {@code 1|a;2|b}. */
  String answer() throws IOException {
    String first = read();
    if (first.charAt(0) == 0) {
      return "ok";
    } else if (first.charAt(0) == 0xFF) {
      return "error " + first.substring(4, 9);
    }
    readToEof();
    StringJoiner rows = new StringJoiner(";");
    for (String row : readToEof()) {
      rows.add(String.join("|", cells(row)));
    }
    return rows.toString();
  }

  /** The short strings that a packet starts with, each after its length. */
  static List<String> cells(String packet) {
    List<String> cells = new ArrayList<>();
    for (int at = 0; at < packet.length(); ) {
      int length = packet.charAt(at++);
      cells.add(
          length == 0xFB
              ? "null"
              : packet.substring(at, at = Math.min(at + length, packet.length())));
    }
    return cells;
  }

  String ask(String command) throws IOException {
    send(command);
    return answer();
  }

  String query(String sql) throws IOException {
    return ask("\3" + sql);
  }

  /** Returns the statement's ID. It must have parameters and columns. */
  String prepare(String sql) throws IOException {
    send("\u0016" + sql);
    String id = read().substring(1, 5);
    readToEof();
    readToEof();
    return id;
  }

  /** Ends its output, and reads until the gateway closes. */
  String drain() throws IOException {
    socket.shutdownOutput();
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
