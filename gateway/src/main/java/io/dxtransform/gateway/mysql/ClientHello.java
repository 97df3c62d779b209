package io.dxtransform.gateway.mysql;

import io.dxtransform.gateway.mysql.packet.Capabilities;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.regex.Pattern;

/**
 * Who a client says that it is, in its answer to the greeting or in COM_CHANGE_USER.
 *
 * @param capabilities those that both sides have
 * @param proof what the plugin made of the password and the greeting's nonce
 * @param database empty if it names none
 * @param connectorJ whether its attributes say that it is MySQL's Connector/J
 */
record ClientHello(
    long capabilities,
    int collation,
    String user,
    Payload proof,
    String database,
    String plugin,
    boolean connectorJ) {

  /** The length of the part that comes first, and alone if the client asks for TLS. */
  static final int FIXED_PART = 32;

  private static final Pattern CONNECTOR_J = Pattern.compile("(?s)_client_name.MySQL Connector.J");

  static ClientHello read(Payload packet, long offered, ServerProfile server) throws SQLException {
    long asked = packet.integer(2);
    if ((asked & Capabilities.PROTOCOL_41) == 0) {
      throw tooOld();
    }
    asked |= packet.integer(2) << 16;
    packet.skip(4);
    int collation = packet.int1();
    packet.skip(19);
    long extended = packet.integer(4) << 32;
    long shared = (asked | ((asked & Capabilities.MYSQL) == 0 ? extended : 0)) & offered;
    if ((shared & Capabilities.PLUGIN_AUTH) == 0) {
      throw tooOld();
    }
    CharacterSet charset = server.characterSetOf(collation);
    String user = charset.decode(packet.terminatedBytes());
    byte[] proof =
        (shared & Capabilities.PLUGIN_AUTH_LENENC_DATA) != 0
            ? packet.encodedBytes()
            : packet.bytes(packet.int1());
    String database =
        (shared & Capabilities.CONNECT_WITH_DB) != 0
            ? charset.decode(packet.terminatedBytes())
            : "";
    String plugin = charset.decode(packet.terminatedBytes());
    boolean connectorJ =
        CONNECTOR_J.matcher(new String(packet.rest(), StandardCharsets.ISO_8859_1)).find();
    return new ClientHello(
        shared, collation, user, new Payload(proof), database, plugin, connectorJ);
  }

  private static SQLException tooOld() {
    return new SQLException(
        "The client lacks caching_sha2_password, which the gateway needs. Upgrade it.",
        "08004",
        1251);
  }

  /** Reads COM_CHANGE_USER. Its proof is left out, so that the client gets a new nonce. */
  ClientHello changeUser(Payload packet, ServerProfile server) {
    byte[] name = packet.terminatedBytes();
    packet.skip(packet.int1());
    byte[] schema = packet.terminatedBytes();
    int asked = packet.remaining() >= 2 ? packet.int2() : collation;
    CharacterSet charset = server.characterSetOf(asked);
    return new ClientHello(
        capabilities,
        asked,
        charset.decode(name),
        new Payload(new byte[0]),
        charset.decode(schema),
        "",
        connectorJ);
  }

  ClientHello inDatabase(String other) {
    return new ClientHello(capabilities, collation, user, proof, other, plugin, connectorJ);
  }

  boolean has(long capability) {
    return (capabilities & capability) != 0;
  }
}
