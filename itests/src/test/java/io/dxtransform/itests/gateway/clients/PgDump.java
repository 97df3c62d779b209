package io.dxtransform.itests.gateway.clients;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** pg_dump, once for each step. */
record PgDump(String name, String program) implements Client {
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
        List<String> command = new ArrayList<>(List.of(program, "--no-password"));
        command.addAll(List.of(step.text().split(" ")));
        // The key of this command is random.
        seen.append(
            Programs.run(command, endpoint.libpqVariables(), "")
                .replaceAll("(?m)^\\\\(un)?restrict .*", ""));
      }
    }
    return seen.toString();
  }
}
