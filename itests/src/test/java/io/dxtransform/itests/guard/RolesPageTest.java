package io.dxtransform.itests.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Plays {@code docs/roles.md} from top to bottom. The owner runs each {@code sql} block, the {@code
 * json} block is the rules file, and each "As login: query" must give the table or error below it.
 */
class RolesPageTest {
  private static final Pattern PART =
      Pattern.compile(
          "(?s)```sql\n(?<sql>.*?)```|```json\n(?<rules>.*?)```"
              + "|\nAs `(?<login>\\w+)`: `(?<query>[^`]+)`\n\n(?<result>.*?)(?=\n\n)");

  private final Map<String, Database> logins = new HashMap<>();
  private final Map<String, Connection> sessions = new HashMap<>();
  private Path rules;

  @Test
  void eachAudienceGetsWhatThePageShows() throws Exception {
    String page = Files.readString(Project.file("docs/roles.md"));
    List<String> shown = new ArrayList<>();
    List<String> actual = new ArrayList<>();
    try (Database db = Engine.POSTGRES.create()) {
      for (String name : List.of("amy", "sam", "carl", "eve")) {
        logins.put(name, db.newUser());
        db.execute("alter default privileges grant select on tables to " + logins.get(name).user());
      }
      for (Matcher part = PART.matcher(page); part.find(); ) {
        if (part.group("sql") != null) {
          db.script(part.group("sql"));
        } else if (part.group("rules") != null) {
          writeRules(part.group("rules"));
        } else {
          shown.add(part.group("result").replaceAll("\\s+", " "));
          actual.add(result(part.group("login"), part.group("query")).replaceAll("\\s+", " "));
        }
      }
      for (Connection session : sessions.values()) {
        session.close();
      }
    }
    assertThat(actual).isEqualTo(shown).hasSize(page.split("\nAs `").length - 1);
  }

  /** The fixture names its own logins, and a test cannot set its environment. */
  private void writeRules(String json) {
    String text = json.replace("${env.MASK_KEY}", "example");
    for (String name : logins.keySet()) {
      text = text.replace('"' + name + '"', '"' + logins.get(name).user() + '"');
    }
    rules = Project.write("rules.json", text);
  }

  private String result(String login, String query) {
    try {
      if (!sessions.containsKey(login)) {
        sessions.put(login, logins.get(login).masked(rules));
      }
      try (Statement statement = sessions.get(login).createStatement();
          ResultSet rows = statement.executeQuery(query)) {
        return markdown(rows);
      }
    } catch (SQLException e) {
      String message =
          e.getMessage()
              .replace(rules.toString(), "rules.json")
              .replace(logins.get(login).user(), login);
      return "```text " + e.getSQLState() + " " + message + " ```";
    }
  }

  private static String markdown(ResultSet rows) throws SQLException {
    int width = rows.getMetaData().getColumnCount();
    StringBuilder table = new StringBuilder("|");
    for (int i = 1; i <= width; i++) {
      table.append(' ').append(rows.getMetaData().getColumnLabel(i)).append(" |");
    }
    table.append("\n|").append(" --- |".repeat(width));
    while (rows.next()) {
      table.append("\n|");
      for (int i = 1; i <= width; i++) {
        String cell = rows.getString(i);
        table.append(cell == null ? " NULL |" : " `" + cell + "` |");
      }
    }
    return table.toString();
  }
}
