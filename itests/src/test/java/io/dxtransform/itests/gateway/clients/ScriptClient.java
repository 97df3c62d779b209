package io.dxtransform.itests.gateway.clients;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A library of another language. Its runner reads the endpoint and the cases as JSON. */
record ScriptClient(
    String name, Set<Verb> verbs, List<String> command, Map<String, String> variables)
    implements Client {
  /** Debian's, which alone sees the {@code python3-} packages. */
  private static final Path PYTHON = Path.of("/usr/bin/python3");

  static ScriptClient python(String name, String script, Verb... verbs) {
    return python(PYTHON, name, script, verbs);
  }

  static ScriptClient python(Path python, String name, String script, Verb... verbs) {
    String file = Programs.resource("python/" + script).toString();
    return new ScriptClient(name, Set.of(verbs), List.of(python.toString(), "-B", file), Map.of());
  }

  static ScriptClient node(String name, String script, Verb... verbs) {
    String file = Programs.resource("node/" + script).toString();
    return new ScriptClient(name, Set.of(verbs), List.of("node", file), Map.of());
  }

  /** The same with these environment variables. */
  ScriptClient with(Map<String, String> others) {
    return new ScriptClient(name, verbs, command, others);
  }

  @Override
  public String run(Endpoint endpoint, List<ClientCase> cases) throws IOException {
    String input =
        new ObjectMapper().writeValueAsString(Map.of("endpoint", endpoint, "cases", cases));
    return Programs.run(command, variables, input);
  }
}
