package io.dxtransform.itests.gateway.clients;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.gateway.RunningGateway;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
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

  /** A command of one of MySQL's programs, with the arguments that name it added. */
  List<String> withMysqlOptions(List<String> command) {
    List<String> line = new ArrayList<>(command);
    line.addAll(
        List.of(
            "--host=127.0.0.1",
            "--port=" + port,
            "--user=" + user,
            "--password=" + password,
            database));
    return line;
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
