package io.dxtransform.itests.gateway.clients;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tables behind one gateway for each rules file, and their transformed copy, made by plain SQL. */
final class Shop implements AutoCloseable {
  /** The files in {@code rules}, which all give the same copy. */
  static final List<String> RULES = List.of("sql-steps", "column-scripts", "row-scripts");

  private static final String[] RELATIONS = {"customers", "orders", "samples", "contacts"};

  private final String family;
  private final Database source;
  private final Database copy;
  private final Database sourceReader;
  private final Database copyReader;
  private final Map<String, RunningGateway> gateways = new HashMap<>();

  /** The options are those of {@code serve}. */
  Shop(Engine engine, String... options) throws IOException, SQLException {
    family = engine.isMySqlFamily() ? "mysql" : "postgres";
    source = engine.create();
    copy = engine.create();
    String tables = Files.readString(Programs.resource(family + ".sql"));
    source.script(tables);
    copy.script(tables + Files.readString(Programs.resource(family + "-copy.sql")));
    sourceReader = source.newUser(RELATIONS);
    copyReader = copy.newUser(RELATIONS);
    if (engine.isMySqlFamily()) {
      source.execute("grant show view on * to " + sourceReader.grantee());
      copy.execute("grant show view, lock tables on * to " + copyReader.grantee());
    }
    for (String rules : RULES) {
      String text = Files.readString(Programs.resource("rules/" + rules + ".json"));
      gateways.put(
          rules,
          RunningGateway.on(sourceReader, text)
              .jvmOptions("-XX:TieredStopAtLevel=1")
              .options(options)
              .start());
    }
  }

  List<ClientCase> cases() throws IOException {
    return ClientCase.read(family);
  }

  Endpoint copy() {
    return Endpoint.of(copyReader);
  }

  Endpoint through(String rules) {
    return Endpoint.of(gateway(rules), source);
  }

  RunningGateway gateway(String rules) {
    return gateways.get(rules);
  }

  @Override
  public void close() throws SQLException {
    gateways.values().forEach(RunningGateway::close);
    source.close();
    copy.close();
  }
}
