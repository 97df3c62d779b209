package io.dxtransform.gateway.postgres.wire;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters of a Bind, as the client sent them. A null is SQL's NULL. */
public record Values(FormatCodes formats, List<byte @Nullable []> bytes) {
  public static final Values NONE = new Values(FormatCodes.TEXT, List.of());

  static Values read(MessageReader in) throws ProtocolException {
    FormatCodes formats = FormatCodes.read(in);
    List<byte @Nullable []> bytes = new ArrayList<>();
    for (int left = in.int16(); left > 0; left--) {
      bytes.add(in.value());
    }
    return new Values(formats, bytes);
  }

  public int size() {
    return bytes.size();
  }
}
