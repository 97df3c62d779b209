package io.dxtransform.gateway.mysql;

import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.MalformedPacket;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.gateway.mysql.packet.SourcePackets;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.server.Protocol;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.source.RealDriver;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The protocol of MySQL and MariaDB. */
public final class MysqlProtocol implements Protocol {
  private final String url;
  private final Properties login;
  private @Nullable SessionFactory factory;

  /** The login holds the JDBC properties {@code user} and {@code password}, where given. */
  public MysqlProtocol(String url, Properties login) {
    this.url = url;
    this.login = login;
  }

  @Override
  public RealDriver sourceDriver() throws SQLException {
    return driver(false);
  }

  private RealDriver driver(boolean countsChangedRows) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(login);
    properties.putAll(SourcePackets.DRIVER_OPTIONS);
    properties.put("useAffectedRows", Boolean.toString(countsChangedRows));
    return RealDriver.mariaDb(url, properties);
  }

  @Override
  public void checkSource(Connection source) throws SQLException {
    ServerProfile server = new ServerProfile(source);
    PrivilegeCheck.run(source, server.database());
    factory =
        new SessionFactory(server, SourcePackets.of(source).hasExtendedMetadata(), driver(true));
  }

  @Override
  public String connectCommand(String host, int port, String user, boolean tls) {
    ServerProfile server = Objects.requireNonNull(factory).server();
    String shell =
        server.isMariaDb()
            ? "mariadb" + (tls ? " --ssl" : "")
            : "mysql " + (tls ? "--ssl-mode=REQUIRED" : "--get-server-public-key");
    return "%s --protocol=tcp -h %s -P %s -u %s -p %s"
        .formatted(shell, host, port, user, server.database())
        .strip();
  }

  @Override
  public void serve(ClientConnection client, Logins logins, Sessions sessions) throws IOException {
    SessionFactory ready = Objects.requireNonNull(factory);
    ClientPackets packets = new ClientPackets(client.in(), client.out());
    SQLException last;
    try {
      ready.serve(client, packets, logins, sessions);
      return;
    } catch (SQLException e) {
      last = e;
    } catch (MalformedPacket e) {
      last = new SQLException(e.getMessage(), "08S01", 1835);
    }
    ErrorReply.write(last, packets, Objects.requireNonNull(ready.server().characterSet("utf8mb4")));
    packets.flush();
  }
}
