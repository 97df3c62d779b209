package io.dxtransform.itests.surface;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A way to read a protected table, with the URL and the query that lead there. */
public enum Route {
  STREAM,
  REWRITE,
  /** The rewrite route with every step in the JVM. */
  STAGED,
  CALCITE;

  /** A method source of each engine with each route that it has. */
  public static final String EACH = "io.dxtransform.itests.surface.Route#each";

  static Stream<Arguments> each() {
    return Engine.all().stream()
        .flatMap(engine -> on(engine).stream().map(route -> Arguments.of(engine, route)));
  }

  public static List<Route> on(Engine engine) {
    return engine == Engine.SQLITE ? List.of(STREAM, CALCITE) : Arrays.asList(values());
  }

  /** The text of a rules file, given the members of its top object. */
  public String rules(Database db, String members) {
    String schema = db.engine() == Engine.SQLITE ? "" : ", \"schema\": \"" + db.schema() + "\"";
    String sources = "\"sources\": {\"crm\": {\"url\": \"" + db.url() + "\"" + schema + "}}, ";
    return "{" + (this == CALCITE ? sources : "") + members + "}";
  }

  public Path write(Database db, String members) {
    return Project.write("rules.json", rules(db, members));
  }

  public String url(Database db, Path rules) {
    return switch (this) {
      case CALCITE -> "jdbc:dxtransform:config=" + rules;
      case STAGED -> db.maskedUrl(rules, "pushdown=false");
      default -> db.maskedUrl(rules);
    };
  }

  public Connection open(Database db, String members) throws SQLException {
    return DriverManager.getConnection(url(db, write(db, members)));
  }

  /** Steers a query onto this route. Its only table stands in braces and has a column "id". */
  public String sql(String query) {
    String table =
        switch (this) {
          case STREAM -> "$1";
          case CALCITE -> "crm.$1";
          default -> "(select * from $1 where id + 0 = id) $1";
        };
    return query.replaceAll("\\{(\\w+)}", table);
  }

  /** The first line of a plan on this route. */
  public String planned() {
    return "route: " + (this == STAGED ? REWRITE : this).name().toLowerCase(Locale.ROOT);
  }
}
