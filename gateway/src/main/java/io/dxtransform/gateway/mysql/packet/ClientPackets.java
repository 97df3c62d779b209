package io.dxtransform.gateway.mysql.packet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.Arrays;

/** Cuts the client's stream into packets, and numbers and buffers those that go back. */
public final class ClientPackets {
  private static final int HEADER = 4;
  private static final int INPUT_BUFFER = 1 << 12;
  private static final int OUTPUT_BUFFER = 1 << 15;

  private final InputStream in;
  private final OutputStream out;
  private final PayloadBuilder scratch = new PayloadBuilder();
  private final byte[] input = new byte[INPUT_BUFFER];
  private final byte[] output = new byte[OUTPUT_BUFFER];
  private int inputAt;
  private int inputEnd;
  private int outputEnd;
  private int sequence;

  /** The streams need no buffers of their own. */
  public ClientPackets(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  /** Reads the packet that starts a command. See {@link #read}. */
  public Payload readCommand(int limit) throws IOException, SQLException {
    sequence = 0;
    return read(limit);
  }

  /**
   * Sends what is buffered, and reads the next packet with those that continue it. Memory is taken
   * as the bytes arrive, and not as the header announces them.
   *
   * @throws SQLException if the packet is out of order or over the limit; the stream is then lost
   */
  public Payload read(int limit) throws IOException, SQLException {
    flush();
    byte[] content = {};
    int length = 0;
    int size;
    do {
      size = readByte() | readByte() << 8 | readByte() << 16;
      int number = readByte();
      boolean inOrder = number == (sequence & 0xFF);
      sequence = number + 1;
      if (!inOrder) {
        throw new SQLException("Got packets out of order", "08S01", 1156);
      } else if (size > limit - length) {
        throw new SQLException("Got a packet bigger than the gateway's limit", "08S01", 1153);
      }
      for (int end = length + size; length < end; ) {
        if (length == content.length) {
          content = Arrays.copyOf(content, (int) Math.min(end, 2L * length + INPUT_BUFFER));
        }
        fill();
        int count = Math.min(inputEnd - inputAt, content.length - length);
        System.arraycopy(input, inputAt, content, length, count);
        inputAt += count;
        length += count;
      }
    } while (size == Payload.LONGEST);
    return new Payload(content);
  }

  private int readByte() throws IOException {
    fill();
    return input[inputAt++] & 0xFF;
  }

  private void fill() throws IOException {
    if (inputAt == inputEnd) {
      int count = in.read(input);
      if (count < 0) {
        throw new EOFException();
      }
      inputAt = 0;
      inputEnd = count;
    }
  }

  /** Hands over what was read past the last packet, which is where TLS starts. */
  public byte[] takeUnread() {
    byte[] unread = Arrays.copyOfRange(input, inputAt, inputEnd);
    inputAt = inputEnd;
    return unread;
  }

  /** An empty builder, which lasts until the next call of this class. */
  public PayloadBuilder packet() {
    return scratch.clear();
  }

  public void write(PayloadBuilder packet) throws IOException {
    write(packet.array(), packet.length());
  }

  public void write(Payload packet) throws IOException {
    write(packet.array(), packet.length());
  }

  private void write(byte[] content, int length) throws IOException {
    int at = 0;
    int size;
    do {
      size = Math.min(length - at, Payload.LONGEST);
      writePiece(content, at, size);
      at += size;
    } while (size == Payload.LONGEST);
  }

  /** Writes one packet of at most the longest size, with none to continue it. */
  void writePiece(byte[] content, int from, int size) throws IOException {
    if (HEADER + size > output.length - outputEnd) {
      flush();
    }
    output[outputEnd++] = (byte) size;
    output[outputEnd++] = (byte) (size >>> 8);
    output[outputEnd++] = (byte) (size >>> 16);
    output[outputEnd++] = (byte) sequence++;
    if (size > output.length - outputEnd) {
      flush();
      out.write(content, from, size);
    } else {
      System.arraycopy(content, from, output, outputEnd, size);
      outputEnd += size;
    }
  }

  public void writeOk(EndPacket completion) throws IOException {
    write(completion.writeOk(packet()));
  }

  public void writeEof(EndPacket completion) throws IOException {
    write(completion.writeEof(packet()));
  }

  /** The state has five characters. */
  public void writeError(int code, String state, byte[] message) throws IOException {
    write(packet().int1(Payload.ERROR).int2(code).int1('#').text(state).bytes(message));
  }

  public void flush() throws IOException {
    if (outputEnd > 0) {
      int end = outputEnd;
      outputEnd = 0;
      out.write(output, 0, end);
    }
    out.flush();
  }
}
