package io.dxtransform.gateway.postgres.upstream;

import io.dxtransform.gateway.postgres.wire.ServerError;
import java.io.IOException;

/** The source has ended the connection. */
public final class SourceLost extends IOException {
  private static final long serialVersionUID = 1;

  private final ServerError reason;

  public SourceLost() {
    this(new ServerError("08006", "The gateway lost its connection to the source."));
  }

  SourceLost(ServerError reason) {
    super(reason.getMessage());
    this.reason = reason;
  }

  public ServerError reason() {
    return reason;
  }
}
