package io.dxtransform.gateway.mysql.packet;

/** A packet that ends too soon, or holds what the protocol does not allow. */
public final class MalformedPacket extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedPacket() {
    super("Malformed communication packet");
  }
}
