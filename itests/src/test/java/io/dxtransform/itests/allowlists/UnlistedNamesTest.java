package io.dxtransform.itests.allowlists;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tries all that a server has and no list names. Should the guard let one through, it does no harm:
 * a query has no row to run on, and a setting gets its default or no value at all.
 */
class UnlistedNamesTest {
  /** One driver for each server. */
  static Stream<Engine> engines() {
    return Engine.withDialect().stream().filter(engine -> engine != Engine.MARIADB_CONNECTOR_J);
  }

  static Stream<Engine> enginesWithFunctionsInTheGrammar() {
    return engines().filter(engine -> engine != Engine.POSTGRES);
  }

  @Test
  void postgresFunctionsAreRefusedUnlessListed() throws SQLException {
    try (Database db = Engine.POSTGRES.create();
        Connection plain = db.connect();
        Connection masked = masked(db)) {
      Set<String> listed = ListFile.of(Engine.POSTGRES, "functions").names();
      List<String> harmless = new ArrayList<>();
      List<String> others = new ArrayList<>();
      for (String row :
          Rows.of(
              plain,
              "select proname, pronamespace::regnamespace, min(pronargs) from pg_proc group by 1, 2")) {
        String[] cells = row.split("\\|");
        String call =
            cells[1] + "." + call('"' + cells[0] + '"', "null", Integer.parseInt(cells[2]));
        if (!listed.contains(cells[0].toLowerCase(Locale.ROOT))) {
          others.add("select " + call + " where false");
        } else if (!cells[0].equals("set_config")) {
          harmless.add(call);
        }
      }
      assertRefused(masked, others);
      // The guard reads all of a statement before the server finds fault with any argument.
      assertThat(Outcome.of(masked, "select " + String.join(", ", harmless) + " where false"))
          .isEqualTo(Outcome.FAILED);
    }
  }

  @ParameterizedTest
  @MethodSource("enginesWithFunctionsInTheGrammar")
  void noUnlistedWordCallsAnything(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute("create table nothing (id int)");
      try (Connection masked = masked(db)) {
        assertThat(calls(masked, "abs")).isTrue();
        assertThat(unlisted(new Inventory(db).functions(), engine, "functions"))
            .hasSizeGreaterThan(100)
            .filteredOn(word -> calls(masked, word))
            .isEmpty();
      }
    }
  }

  /** The grammar gives a syntax error for a wrong number of arguments, so this tries several. */
  private static boolean calls(Connection masked, String word) {
    Outcome outcome = Outcome.SYNTAX_ERROR;
    for (int count = 0; count < 4 && outcome == Outcome.SYNTAX_ERROR; count++) {
      outcome = Outcome.of(masked, "select " + call(word, "id", count) + " from nothing");
    }
    return outcome == Outcome.RAN || outcome == Outcome.FAILED;
  }

  @ParameterizedTest
  @MethodSource("engines")
  void systemRelationsAreRefusedExactlyIfUnlisted(Engine engine) throws SQLException {
    try (Database db = engine.create();
        Connection masked = masked(db)) {
      Set<String> relations = new TreeSet<>(new Inventory(db).relations());
      // It is not listed, and reads as zeros.
      relations.remove("pg_catalog.pg_stat_user_tables");
      assertThat(relations)
          .filteredOn(
              name ->
                  Outcome.of(masked, "select 1 from " + name + " where 1 = 0") == Outcome.REFUSED)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(unlisted(relations, engine, "relations"));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void unlistedSettingsAreRefusedInEverySpelling(Engine engine) throws SQLException {
    List<String> spellings =
        switch (engine) {
          case POSTGRES ->
              List.of(
                  "set %s to default",
                  "set local \"%s\" = default", "reset %s", "select set_config('%s', null, false)");
          case H2 -> List.of("set %s");
          default ->
              List.of(
                  "set %s = default",
                  "set @a = 1, session `%s` = default",
                  "set @@%s = default",
                  "set @@local.`%s` := default");
        };
    try (Database db = engine.create();
        Connection masked = masked(db.newUser())) {
      List<String> names = unlisted(new Inventory(db).settings(), engine, "settings");
      for (String spelling : spellings) {
        assertRefused(
            masked,
            names.stream().map(name -> spelling.formatted(name.replace('-', ' '))).toList());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("enginesWithFunctionsInTheGrammar")
  void unlistedFormsOfShowAreRefused(Engine engine) throws SQLException {
    try (Database db = engine.create();
        Connection masked = masked(db.newUser())) {
      Inventory server = new Inventory(db);
      Set<String> forms = server.functions();
      if (engine.isMySqlFamily()) {
        forms.addAll(server.showForms());
      }
      for (String tail : List.of("", " x", " from 4")) {
        assertRefused(
            masked,
            unlisted(forms, engine, "show-forms").stream()
                .map(form -> "show " + form.replace('-', ' ') + tail)
                .toList());
      }
    }
  }

  private static Connection masked(Database db) throws SQLException {
    return db.masked(Project.write("rules.json", "{\"tables\": {}}"));
  }

  private static String call(String name, String argument, int count) {
    return name + "(" + String.join(", ", Collections.nCopies(count, argument)) + ")";
  }

  private static List<String> unlisted(Set<String> names, Engine engine, String kind) {
    Set<String> listed = ListFile.of(engine, kind).names();
    return names.stream().filter(name -> !listed.contains(name)).toList();
  }

  private static void assertRefused(Connection masked, List<String> statements) {
    assertThat(statements)
        .hasSizeGreaterThan(20)
        .filteredOn(sql -> Outcome.of(masked, sql) != Outcome.REFUSED)
        .isEmpty();
  }
}
