package io.dxtransform.gateway.mysql.packet;

/** What an OK or EOF packet says at the end of a statement or a result. */
public final class EndPacket {
  private static final byte[] NO_INFO = {};

  private final long affectedRows;
  private final long lastInsertId;
  private final int status;
  private final int warnings;
  private final byte[] info;

  private EndPacket(long affectedRows, long lastInsertId, int status, int warnings, byte[] info) {
    this.affectedRows = affectedRows;
    this.lastInsertId = lastInsertId;
    this.status = status;
    this.warnings = warnings;
    this.info = info;
  }

  /** The end of something that changed no row and warned of nothing. */
  public static EndPacket of(int status) {
    return new EndPacket(0, 0, status, 0, NO_INFO);
  }

  /** Reads either packet. The session state that may follow an OK's text is left out. */
  static EndPacket read(Payload packet) {
    if (packet.int1() == Payload.EOF) {
      int warnings = packet.int2();
      return new EndPacket(0, 0, packet.int2() & StatusFlags.RELAYED, warnings, NO_INFO);
    }
    return new EndPacket(
        packet.encodedLength(),
        packet.encodedLength(),
        packet.int2() & StatusFlags.RELAYED,
        packet.int2(),
        packet.remaining() > 0 ? packet.encodedBytes() : NO_INFO);
  }

  public long affectedRows() {
    return affectedRows;
  }

  public int status() {
    return status;
  }

  public boolean has(int flag) {
    return (status & flag) != 0;
  }

  public int warnings() {
    return warnings;
  }

  /** The same with more status flags. */
  public EndPacket with(int flags) {
    return flags == 0
        ? this
        : new EndPacket(affectedRows, lastInsertId, status | flags, warnings, info);
  }

  /** The same after a cursor's last row. */
  public EndPacket closingCursor() {
    int flags = (status & ~StatusFlags.CURSOR_EXISTS) | StatusFlags.LAST_ROW_SENT;
    return new EndPacket(affectedRows, lastInsertId, flags, warnings, info);
  }

  public EndPacket withWarnings(int count) {
    return count == warnings
        ? this
        : new EndPacket(affectedRows, lastInsertId, status, count, info);
  }

  PayloadBuilder writeOk(PayloadBuilder packet) {
    packet.int1(Payload.OK).encodedLength(affectedRows).encodedLength(lastInsertId);
    packet.int2(status).int2(warnings);
    return info.length == 0 ? packet : packet.encodedBytes(info);
  }

  PayloadBuilder writeEof(PayloadBuilder packet) {
    return packet.int1(Payload.EOF).int2(warnings).int2(status);
  }
}
