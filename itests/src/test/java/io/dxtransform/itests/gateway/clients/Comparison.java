package io.dxtransform.itests.gateway.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/** Runs a client on the copy and through each gateway, and compares what it saw, case by case. */
final class Comparison {
  /** {@code -Dclients.cases=REGEX} runs the cases whose names hold a match. */
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("clients.cases", ""));

  private Comparison() {}

  static void assertSame(Shop shop, Client client) throws Exception {
    assertSame(shop, client, client);
  }

  /** For a client with settings that only the gateway serves, such as TLS. */
  static void assertSame(Shop shop, Client onCopy, Client client) throws Exception {
    List<ClientCase> suitable = shop.cases().stream().filter(each -> each.suits(client)).toList();
    assertThat(suitable).isNotEmpty();
    List<ClientCase> cases =
        suitable.stream().filter(each -> CHOSEN.matcher(each.name()).find()).toList();
    Map<String, List<String>> expected = byCase(onCopy.run(shop.copy(), cases));
    List<String> faults = new ArrayList<>();
    for (ClientCase each : cases) {
      List<String> lines = expected.get(each.name());
      long errors = lines.stream().filter(line -> line.startsWith("error ")).count();
      if (errors != each.steps().stream().filter(Step::fails).count()) {
        faults.add("%s: the copy gave %d errors: %s".formatted(each.name(), errors, lines));
      }
    }
    Map<String, FutureTask<String>> runs = new HashMap<>();
    for (String rules : Shop.RULES) {
      runs.put(rules, new FutureTask<>(() -> client.run(shop.through(rules), cases)));
      new Thread(runs.get(rules)).start();
    }
    for (String rules : Shop.RULES) {
      Map<String, List<String>> actual = byCase(runs.get(rules).get());
      for (ClientCase each : cases) {
        firstDifference(expected.get(each.name()), actual.get(each.name()))
            .ifPresent(found -> faults.add(each.name() + ", under " + rules + found));
      }
    }
    assertThat(faults)
        .withFailMessage("%s:%n%s", client.name(), String.join("\n", faults))
        .isEmpty();
  }

  private static Map<String, List<String>> byCase(String seen) {
    Map<String, List<String>> cases = new HashMap<>();
    for (String part :
        seen.replaceAll("db\\d+(_user\\d+)?", "shop")
            .replaceAll("\\(conn=\\d+\\) ", "")
            // MySQL reports one size of text or another, by name or by code, as its plan has it.
            .replaceAll("\\b((MEDIUM|LONG)?TEXT|LONGBLOB)\\b", "VARCHAR")
            .replaceAll("', 25[012]\\)", "', 253)")
            .split("(?m)^== ")) {
      List<String> lines = List.of(part.split("\n", -1));
      cases.put(lines.get(0), lines.subList(1, lines.size()));
    }
    return cases;
  }

  private static Optional<String> firstDifference(List<String> expected, List<String> actual) {
    for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
      String wanted = i < expected.size() ? expected.get(i) : "(the end)";
      String found = i < actual.size() ? actual.get(i) : "(the end)";
      // MySQL has no SQLState of its own for a missing right. Connector/J may refuse by itself.
      boolean denied =
          wanted.contains("command denied")
              && found.matches(".*(dxtransform refused|is read-only).*");
      if (!denied && !withoutReason(wanted).equals(withoutReason(found))) {
        return Optional.of(
            ", line %d:%n  copy:    %s%n  gateway: %s".formatted(i + 1, wanted, found));
      }
    }
    return Optional.empty();
  }

  /** The copy's reader may not write either, but is told so in other words. */
  private static String withoutReason(String line) {
    return line.replaceFirst("(permission denied|dxtransform refused).*", "");
  }
}
