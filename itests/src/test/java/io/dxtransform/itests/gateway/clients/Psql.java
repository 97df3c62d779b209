package io.dxtransform.itests.gateway.clients;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** psql, with one script for all cases. The variables are libpq's, such as {@code PGSSLMODE}. */
record Psql(String name, String program, Map<String, String> variables) implements Client {
  @Override
  public Set<Verb> verbs() {
    return Set.of(Verb.QUERY, Verb.EXECUTE, Verb.FETCH, Verb.COPY, Verb.SCRIPT, Verb.PSQL);
  }

  @Override
  public String run(Endpoint endpoint, List<ClientCase> cases) throws IOException {
    StringBuilder script = new StringBuilder();
    for (ClientCase each : cases) {
      script.append("\\set QUIET on\n\\connect\n\\set QUIET off\n");
      script.append("\\echo '\\n== ").append(each.name().replace("'", "''")).append("'\n");
      for (Step step : each.steps()) {
        script.append("\\set ERROR false\n").append(command(step)).append('\n');
        script.append("\\if :ERROR\n\\echo error :SQLSTATE\n\\endif\n");
      }
    }
    Map<String, String> all = new HashMap<>(endpoint.libpqVariables());
    all.putAll(variables);
    return Programs.run(List.of(program, "--no-psqlrc", "--no-password"), all, script.toString());
  }

  private static String command(Step step) {
    return switch (step.verb()) {
      case PSQL -> step.text();
      case COPY -> "\\" + step.text();
      case FETCH -> "\\set FETCH_COUNT 7\n" + step.text() + ";\n\\unset FETCH_COUNT";
      case SCRIPT -> step.text().replace(";", "\\;") + ";";
      default -> step.text() + ";";
    };
  }
}
