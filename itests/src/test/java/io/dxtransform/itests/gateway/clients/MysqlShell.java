package io.dxtransform.itests.gateway.clients;

import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The shell of MariaDB or MySQL, or mycli, with one script for all cases. */
record MysqlShell(String name, List<String> command, Set<Verb> verbs) implements Client {
  static Client of(String name, String program, String... options) {
    List<String> command =
        new ArrayList<>(List.of(program, "--no-defaults", "--force", "--unbuffered"));
    command.addAll(List.of(options));
    return new MysqlShell(name, command, Set.of(Verb.QUERY, Verb.EXECUTE, Verb.SCRIPT));
  }

  /** It stops at the first error, and cannot connect anew. */
  static Client mycli() {
    return new MysqlShell("mycli", List.of("mycli", "--no-warn"), Set.of(Verb.QUERY));
  }

  @Override
  public String run(Endpoint endpoint, List<ClientCase> cases) throws IOException {
    StringBuilder script = new StringBuilder();
    for (ClientCase each : cases) {
      script.append(verbs.contains(Verb.EXECUTE) ? "connect;\n" : "");
      script.append("select 1 as `== ").append(each.name()).append("`;\n");
      for (Step step : each.steps()) {
        script.append(
            step.verb() == Verb.SCRIPT
                ? "delimiter //\n" + step.text() + "//\ndelimiter ;\n"
                : step.text() + ";\n");
      }
    }
    Map<String, String> home = Map.of("HOME", Project.scratch().toString());
    return Programs.run(endpoint.withMysqlOptions(command), home, script.toString())
        .replaceAll("(?m)^ERROR ", "error ");
  }
}
