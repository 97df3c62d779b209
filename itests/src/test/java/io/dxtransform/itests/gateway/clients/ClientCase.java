package io.dxtransform.itests.gateway.clients;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Steps to take on one new connection.
 *
 * @param except the names of the clients that cannot take them, even without the gateway
 */
record ClientCase(String name, Set<String> except, List<Step> steps) {
  /** The cases of {@code clients.cases} for {@code postgres} or {@code mysql}. */
  static List<ClientCase> read(String family) throws IOException {
    List<ClientCase> cases = new ArrayList<>();
    String text = Files.readString(Programs.resource("clients.cases"));
    boolean applies = true;
    for (String line : text.replaceAll("\n +", " ").lines().toList()) {
      if (line.startsWith("!database ")) {
        applies = line.endsWith(" all") || line.endsWith(" " + family);
      } else if (!applies || line.isEmpty() || line.startsWith("#")) {
        continue;
      } else if (line.startsWith("== ")) {
        cases.add(new ClientCase(line.substring(3), new HashSet<>(), new ArrayList<>()));
      } else if (line.startsWith("except ")) {
        cases.get(cases.size() - 1).except.addAll(List.of(line.substring(7).split(", ")));
      } else {
        cases.get(cases.size() - 1).steps.add(Step.parse(line));
      }
    }
    return cases;
  }

  boolean suits(Client client) {
    return !except.contains(client.name())
        && steps.stream().allMatch(step -> client.verbs().contains(step.verb()));
  }
}
