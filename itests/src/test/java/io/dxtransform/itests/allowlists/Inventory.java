package io.dxtransform.itests.allowlists;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a server itself says that it has. Names come in lower case. */
record Inventory(Database db) {
  /** On PostgreSQL its functions; elsewhere every word that the server knows. */
  Set<String> functions() throws SQLException {
    return switch (db.engine()) {
      case POSTGRES -> ask("select proname from pg_proc");
      case H2 -> words(ask("help"));
      case MYSQL ->
          words(
              ask(
                  "select word from information_schema.keywords union select name from mysql.help_topic"));
      default ->
          words(
              ask(
                  "select word from information_schema.keywords"
                      + " union select function from information_schema.sql_functions"
                      + " union select name from mysql.help_topic"));
    };
  }

  Set<String> relations() throws SQLException {
    return ask(
        db.engine() == Engine.POSTGRES
            ? "select relnamespace::regnamespace || '.' || relname from pg_class"
                + " where relkind in ('r', 'v', 't')"
            : "select concat(table_schema, '.', table_name) from information_schema.tables"
                + " where lower(table_schema) in"
                + " ('information_schema', 'pg_catalog', 'mysql', 'performance_schema', 'sys')");
  }

  /** A hyphen stands for a space, as in the lists. */
  Set<String> settings() throws SQLException {
    if (db.engine() == Engine.H2) {
      return afterVerb("set", ask("help"), 1);
    }
    Set<String> names =
        column(ask(db.engine() == Engine.POSTGRES ? "show all" : "show variables"), 0);
    if (db.engine() == Engine.POSTGRES) {
      // SHOW ALL leaves these out.
      names.addAll(Set.of("role", "seed", "session_authorization", "is_superuser"));
    }
    return names;
  }

  /** The forms that the manual of MySQL or MariaDB has. A hyphen stands for a space. */
  Set<String> showForms() throws SQLException {
    return afterVerb("show", ask("select name from mysql.help_topic"), 0);
  }

  Set<String> ask(String sql) throws SQLException {
    try (Connection connection = db.connect()) {
      // MariaDB's manual escapes underscores.
      return sorted(
          Rows.of(connection, sql).stream()
              .map(row -> row.toLowerCase(Locale.ROOT).replace("\\_", "_")));
    }
  }

  private static Set<String> afterVerb(String verb, Set<String> rows, int column) {
    return sorted(
        column(rows, column).stream()
            .filter(topic -> topic.matches(verb + " [\\w ]+"))
            .map(topic -> topic.substring(verb.length() + 1).replace(' ', '-')));
  }

  private static Set<String> column(Set<String> rows, int column) {
    return sorted(rows.stream().map(row -> row.split("\\|", -1)[column]));
  }

  private static Set<String> words(Set<String> rows) {
    return sorted(
        rows.stream()
            .flatMap(row -> Arrays.stream(row.split("\\W+")))
            .filter(word -> word.matches("[a-z]\\w*")));
  }

  private static Set<String> sorted(Stream<String> names) {
    return names.collect(Collectors.toCollection(TreeSet::new));
  }
}
