package io.dxtransform.itests.gateway.clients;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.gateway.RunningGateway;
import java.net.URI;
import java.util.Map;

/** Where on 127.0.0.1 a client connects, and as whom. */
record Endpoint(int port, String database, String user, String password) {
  static Endpoint of(Database db) {
    int port = URI.create(db.bareUrl().substring("jdbc:".length())).getPort();
    return new Endpoint(port, db.name(), db.user(), Database.PASSWORD);
  }

  static Endpoint of(RunningGateway gateway, Database source) {
    return new Endpoint(gateway.port(), source.name(), "ann", RunningGateway.PASSWORD);
  }

  /** The variables from which libpq takes it. */
  Map<String, String> libpqVariables() {
    return Map.of(
        "PGHOST", "127.0.0.1",
        "PGPORT", String.valueOf(port),
        "PGDATABASE", database,
        "PGUSER", user,
        "PGPASSWORD", password);
  }
}
