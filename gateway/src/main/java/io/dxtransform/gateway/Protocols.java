package io.dxtransform.gateway;

import io.dxtransform.gateway.mysql.MysqlProtocol;
import io.dxtransform.gateway.postgres.PostgresProtocol;
import io.dxtransform.gateway.server.Protocol;
import java.util.Properties;

/** Picks the protocol that a source speaks. A new one gets its one line here. */
final class Protocols {
  private Protocols() {}

  /** The login holds the JDBC properties {@code user} and {@code password}, where given. */
  static Protocol of(String url, Properties login) {
    String scheme = url.replaceFirst("(?s)^jdbc:(\\w+):.*", "$1");
    switch (scheme) {
      case "mysql", "mariadb" -> {
        return new MysqlProtocol(url, login);
      }
      case "postgresql" -> {
        return new PostgresProtocol(url, login);
      }
      default ->
          throw new IllegalArgumentException(
              "--url must start with jdbc:postgresql:, jdbc:mysql: or jdbc:mariadb:.");
    }
  }
}
