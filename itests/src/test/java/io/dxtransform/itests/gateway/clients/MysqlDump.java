package io.dxtransform.itests.gateway.clients;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** mysqldump, once for each step. */
record MysqlDump(String name, List<String> command) implements Client {
  static MysqlDump of(String name, String program, String... options) {
    List<String> command = new ArrayList<>(List.of(program, "--no-defaults", "--skip-dump-date"));
    command.addAll(List.of(options));
    return new MysqlDump(name, command);
  }

  @Override
  public Set<Verb> verbs() {
    return Set.of(Verb.DUMP);
  }

  @Override
  public String run(Endpoint endpoint, List<ClientCase> cases) throws IOException {
    StringBuilder seen = new StringBuilder();
    for (ClientCase each : cases) {
      seen.append("== ").append(each.name()).append('\n');
      for (Step step : each.steps()) {
        // MySQL repeats a column's character set if the statement that made it did, and prints no
        // default for text.
        seen.append(
            dump(endpoint, step.text().split(" "))
                .replaceAll(" CHARACTER SET \\w+ COLLATE \\w+", "")
                .replace("longtext DEFAULT NULL", "longtext"));
      }
    }
    return seen.toString();
  }

  /** Each character is one byte. */
  String dump(Endpoint endpoint, String... arguments) throws IOException {
    List<String> line = endpoint.withMysqlOptions(command);
    line.addAll(List.of(arguments));
    return Programs.run(line, Map.of(), "").replaceAll("(?m)^(mysql|mariadb-)dump: .*\n", "");
  }
}
