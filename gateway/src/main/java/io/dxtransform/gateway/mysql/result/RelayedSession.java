package io.dxtransform.gateway.mysql.result;

import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.EndPacket;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.gateway.mysql.packet.SourcePackets;
import io.dxtransform.source.Source;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The two sockets of a session.
 *
 * @param extendedMetadata whether the client takes MariaDB's names for types
 */
public record RelayedSession(
    ClientPackets client,
    boolean extendedMetadata,
    SourcePackets upstream,
    Source source,
    ServerProfile server) {

  /** Reads some definitions from the source, but not the EOF packet after them. */
  List<ColumnDefinition> readColumns(long count) throws SQLException {
    List<ColumnDefinition> columns = new ArrayList<>();
    while (columns.size() < count) {
      columns.add(new ColumnDefinition(upstream.read(), upstream.hasExtendedMetadata()));
    }
    return columns;
  }

  /** Reads the OK or EOF packet that comes next from the source. */
  EndPacket readEnd() throws SQLException {
    return upstream.complete(upstream.read());
  }

  /** Sends all that comes before a result's rows, but for its last EOF packet. */
  void writeHeader(List<ColumnDefinition> columns) throws IOException {
    client.write(client.packet().encodedLength(columns.size()));
    writeColumns(columns);
  }

  void writeColumns(List<ColumnDefinition> columns) throws IOException {
    for (ColumnDefinition column : columns) {
      client.write(column.write(client.packet(), extendedMetadata));
    }
  }

  /** The end of something that the gateway answers itself. */
  public EndPacket done() {
    return EndPacket.of(upstream.status());
  }
}
