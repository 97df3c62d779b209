package io.dxtransform.gateway.postgres.wire;

import java.net.ProtocolException;

/** Which parameters or columns are binary, and which are text. */
public final class FormatCodes {
  public static final FormatCodes TEXT = new FormatCodes(new boolean[0]);
  public static final FormatCodes BINARY = new FormatCodes(new boolean[] {true});

  /** Empty for all text, and one entry for all the same. */
  private final boolean[] binary;

  public FormatCodes(boolean[] binary) {
    this.binary = binary;
  }

  static FormatCodes read(MessageReader in) throws ProtocolException {
    int count = in.int16();
    boolean[] binary = new boolean[Math.min(count, in.left())];
    for (int i = 0; i < count; i++) {
      int code = in.int16();
      if (code > 1) {
        throw new ProtocolException("unsupported format code: " + code);
      }
      binary[i] = code == 1;
    }
    return count == 0 ? TEXT : new FormatCodes(binary);
  }

  public void write(MessageWriter out) {
    out.int16(binary.length);
    for (boolean each : binary) {
      out.int16(each ? 1 : 0);
    }
  }

  public boolean isBinary(int index) {
    return binary.length > 0 && binary[binary.length == 1 ? 0 : index];
  }

  /** Fails unless it gives a format to exactly this many values. */
  public void requireFor(int count, String values) throws ServerError {
    if (binary.length > 1 && binary.length != count) {
      throw new ServerError(
          "08P01", "bind message has " + binary.length + " formats for " + count + " " + values);
    }
  }

  /** How many bytes {@link #write} writes. */
  public int length() {
    return 2 + 2 * binary.length;
  }
}
