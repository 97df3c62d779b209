package io.dxtransform.gateway.mysql.packet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;

/** An error packet of the source. Its text is already in the client's character set. */
public final class ErrorPacket extends SQLException {
  private static final long serialVersionUID = 1;

  private final byte[] text;

  private ErrorPacket(int code, String state, byte[] text) {
    super(new String(text, UTF_8), state, code);
    this.text = text;
  }

  static ErrorPacket read(Payload packet) {
    packet.skip(1);
    int code = packet.int2();
    boolean hasState = packet.remaining() > 0 && packet.peek() == '#';
    String state = hasState ? new String(packet.bytes(6), 1, 5, US_ASCII) : "HY000";
    return new ErrorPacket(code, state, packet.rest());
  }

  public byte[] text() {
    return text.clone();
  }
}
