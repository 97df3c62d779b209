package io.dxtransform.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** An H2 database with lower-case names, and a rules file for it. */
final class ScratchDatabase implements AutoCloseable {
  final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE";
  final Path rules;
  private final Connection owner;

  ScratchDatabase(Path folder) throws SQLException {
    rules = folder.resolve("rules.json");
    owner = DriverManager.getConnection(url);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = owner.createStatement()) {
      statement.execute(sql);
    }
  }

  void rules(String json) throws IOException {
    Files.writeString(rules, json);
  }

  /** Rules that give the table {@code t} these steps. */
  void steps(String json) throws IOException {
    rules("{\"tables\": {\"t\": {\"transformer\": [" + json + "]}}}");
  }

  Invocation run(String... arguments) {
    List<String> line = new ArrayList<>(List.of(arguments));
    line.addAll(List.of("--url=" + url, "--config=" + rules));
    return Invocation.of(line.toArray(String[]::new));
  }

  /** The lines of check's CSV, without their quotes. */
  List<String> matrix(String... options) {
    List<String> line = new ArrayList<>(List.of("check", "--format=csv"));
    line.addAll(List.of(options));
    return run(line.toArray(String[]::new)).lines().stream()
        .map(row -> row.replace("\"", ""))
        .toList();
  }

  @Override
  public void close() throws SQLException {
    owner.close();
  }
}
