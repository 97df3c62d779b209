package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * The install in {@code DATAX_HOME} with our jar added to one reader. The install is not written
 * to: jobs run in a tree of links to it, and write to a PostgreSQL table of their own.
 */
final class DataX implements AutoCloseable {
  /** What a job reads, and what its writer takes. */
  static final String COLUMNS = "id, name, phone, pin, balance";

  private final Path home = Project.scratch();
  private final String reader;
  private final Database sink;

  DataX(String reader) throws IOException, SQLException {
    String install = System.getenv().getOrDefault("DATAX_HOME", "");
    if (install.isEmpty()) {
      System.out.println("A test is skipped, as DATAX_HOME is not set.");
    }
    assumeTrue(!install.isEmpty(), "DATAX_HOME is not set");
    this.reader = reader;
    String plugin = "plugin/reader/" + reader;
    for (String folder : List.of("conf", "lib", plugin, "plugin/writer/postgresqlwriter")) {
      link(Path.of(install).toAbsolutePath(), folder);
    }
    Path libs = home.resolve(plugin + "/libs");
    Files.createSymbolicLink(libs.resolve("dxtransform.jar"), Project.jar());
    if (reader.equals("rdbmsreader")) {
      Files.copy(Project.locationOf(org.mariadb.jdbc.Driver.class), libs.resolve("mariadb.jar"));
      Path settings = libs.resolveSibling("plugin.json");
      String text = Files.readString(settings);
      Files.delete(settings);
      Files.writeString(
          settings,
          text.replaceFirst(
              "\"drivers\"[^]]*]", "\"drivers\": [\"io.dxtransform.DxTransformDriver\"]"));
    }
    sink = Engine.POSTGRES.create();
    sink.execute("create table sink (id int, name text, phone text, pin text, balance numeric)");
  }

  /** Leaves the reader as the install has it. */
  void removeOurJar() throws IOException {
    Files.delete(home.resolve("plugin/reader/" + reader + "/libs/dxtransform.jar"));
  }

  /** Makes one more of the install's writers available. */
  void addWriter(String writer) throws IOException {
    link(Path.of(System.getenv("DATAX_HOME")).toAbsolutePath(), "plugin/writer/" + writer);
  }

  private void link(Path install, String folder) throws IOException {
    try (Stream<Path> files = Files.walk(install.resolve(folder), FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path link = home.resolve(install.relativize(file));
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, file);
      }
    }
  }

  /** A reader's parameters for the customers table. Each of the others is one more member. */
  static String table(String url, String... others) {
    return """
        "column": ["%s"], "connection": [{"jdbcUrl": ["%s"], "table": ["customers"]}]"""
            .formatted(COLUMNS.replace(", ", "\", \""), url)
        + Stream.of(others).map(member -> ", " + member).collect(Collectors.joining());
  }

  static String query(String url, String sql) {
    return "\"connection\": [{\"jdbcUrl\": [\"%s\"], \"querySql\": [\"%s\"]}]".formatted(url, sql);
  }

  /** Writes a job file. The steps are those of DataX's own chain. */
  Path job(Database source, String parameters, int channels, String steps) throws IOException {
    return job(source.user(), Database.PASSWORD, parameters, channels, steps);
  }

  Path job(String user, String password, String parameters, int channels, String steps)
      throws IOException {
    return Files.writeString(
        Files.createTempFile(home, "job", ".json"),
        """
        {
          "core": {"container": {"job": {"sleepInterval": 100}}},
          "job": {
            "setting": {"speed": {"channel": %d}, "errorLimit": {"record": 100}},
            "content": [{
              "reader": {"name": "%s", "parameter": {"username": "%s", "password": "%s", %s}},
              "transformer": [%s],
              "writer": {"name": "postgresqlwriter", "parameter": {
                "username": "%s", "password": "%s", "column": ["*"], "preSql": ["truncate sink"],
                "connection": [{"jdbcUrl": "%s", "table": ["sink"]}]
              }}
            }]
          }
        }
        """
            .formatted(
                channels,
                reader,
                user,
                password,
                parameters,
                steps,
                sink.user(),
                Database.PASSWORD,
                sink.bareUrl()));
  }

  /** Starts a job on Java 8, with the arguments that DataX's own script gives. */
  ChildJvm.Result start(Path job) throws IOException {
    return ChildJvm.java8()
        .jar(Launcher.of("com.alibaba.datax.core.Engine", libraries()))
        .options("-Xmx1g", "-Dfile.encoding=UTF-8", "-Ddatax.home=" + home)
        .options("-Dlogback.configurationFile=" + home.resolve("conf/logback.xml"))
        .command("-mode", "standalone", "-jobid", "-1", "-job", job.toString());
  }

  /** Runs a job, and returns what it wrote in the order of id. */
  List<String> extract(Path job) throws IOException, SQLException {
    ChildJvm.Result run = start(job);
    assertThat(run.status()).as("DataX's status, after%n%s%s", run.out(), run.err()).isZero();
    try (Connection connection = sink.connect()) {
      return Rows.of(connection, "select * from sink order by id");
    }
  }

  /** Compiles a class against the install's own jars, and installs it as a transformer. */
  void installTransformer(String name, String className, String source) throws IOException {
    Path file = Project.write(className + ".java", source);
    Path classes = Project.scratch();
    String classPath =
        libraries().stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "--release=8",
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    classes.toString(),
                    file.toString()))
        .isZero();
    Path folder = Files.createDirectories(home.resolve("local_storage/transformer/" + name));
    assertThat(
            java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "cf",
                    folder.resolve(name + ".jar").toString(),
                    "-C",
                    classes.toString(),
                    "."))
        .isZero();
    Files.writeString(
        folder.resolve("transformer.json"),
        "{\"name\": \"%s\", \"class\": \"%s\"}".formatted(name, className));
  }

  private List<Path> libraries() throws IOException {
    try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
      return jars.sorted().toList();
    }
  }

  @Override
  public void close() throws SQLException {
    sink.close();
  }
}
