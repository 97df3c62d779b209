package io.dxtransform.gateway.mysql.result;

import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.EndPacket;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The last packet of an answer. It is held back until nothing can fail any more, so that no result
 * looks complete before it is.
 *
 * @param endsRows whether it is an EOF packet, and not an OK
 * @param rows how many the client got or changed
 * @param cursor set if the rows are yet to be fetched
 */
public record Reply(EndPacket end, boolean endsRows, long rows, @Nullable OpenCursor cursor) {
  public static Reply ok(EndPacket end) {
    return new Reply(end, false, end.affectedRows(), null);
  }

  public static Reply afterRows(EndPacket end, long rows) {
    return new Reply(end, true, rows, null);
  }

  public Reply withWarnings(int count) {
    return count == end.warnings()
        ? this
        : new Reply(end.withWarnings(count), endsRows, rows, cursor);
  }

  /** Sends it, with more status flags. */
  public void write(ClientPackets client, int flags) throws IOException {
    if (endsRows) {
      client.writeEof(end.with(flags));
    } else {
      client.writeOk(end.with(flags));
    }
  }
}
