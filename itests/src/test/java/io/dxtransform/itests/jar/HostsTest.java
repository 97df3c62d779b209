package io.dxtransform.itests.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.PrintRows;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The jar inside other programs, and alone, on each Java. */
class HostsTest {
  private static final String PHONE = "select phone from customers where id = 1";
  private static final String SCRIPTS =
      """
      {"tables": {"customers": {"transformer": [
        {"name": "dx_groovy", "parameter": {"code":
          "record.setColumn(2, new StringColumn(record.getColumn(2).asString().take(3))); record"}},
        {"name": "dx_aviator", "parameter": {"column": "phone", "code": "phone + '-a'"}},
        {"name": "dx_javascript", "parameter": {"code":
          "record.setColumn(2, new StringColumn(record.getColumn(2).asString() + '-j')); return record"}}
      ]}}}
      """;
  private static final String TWO_SOURCES =
      """
      {"sources": {"crm": {"url": "%s", "schema": "public"},
                   "sales": {"url": "%s", "schema": "public"}},
       "tables": {"crm.customers": {"transformer": [
         {"name": "dx_replace", "parameter": {"column": "phone", "paras": [3, 4, "****"]}}]}}}
      """;

  private static Database crm;
  private static Database sales;

  @BeforeAll
  static void createDatabases() throws IOException, SQLException {
    crm = Engine.POSTGRES.create();
    crm.script(Files.readString(Project.file("conf/sample.sql")));
    sales = Engine.POSTGRES.create();
    sales.script("create table visits (customer_id int); insert into visits values (1), (1)");
  }

  @AfterAll
  static void dropDatabases() throws SQLException {
    crm.close();
    sales.close();
  }

  static Stream<Named<Supplier<ChildJvm>>> javas() {
    return Stream.of(
        Named.of("Java 8", ChildJvm::java8),
        Named.of("the build's Java", ChildJvm::current),
        Named.of("Java 25", ChildJvm::java25));
  }

  @ParameterizedTest
  @MethodSource("javas")
  void everythingWorksUnderTheOldLibrariesOfDataX(Supplier<ChildJvm> java) {
    String libraries = Project.file("itests/target/old-host").toString();
    assertEverythingWorks(java.get(), OldHost.class, libraries);
  }

  @ParameterizedTest
  @MethodSource("javas")
  void everythingWorksFromACopyWithNoOtherJar(Supplier<ChildJvm> java) throws IOException {
    Path folder = Files.createDirectory(Project.scratch().resolve("my drivers #1 (100%)"));
    Path copy = Files.copy(Project.jar(), folder.resolve("masking.jar"));
    assertEverythingWorks(java.get().jar(copy), PrintRows.class);
    assertThat(java.get().jar(copy).command("query", "--format=csv", PHONE).lines())
        .containsExactly("PHONE", "138****5678");
    Files.delete(copy);
  }

  @Test
  void bundledDriversDoNotStayRegistered() {
    Path optional =
        Project.write(
            "rules.json",
            "{\"tables\": {\"t\": {\"optional\": true,"
                + " \"transformer\": [{\"name\": \"dx_substr\","
                + " \"parameter\": {\"column\": \"c\", \"paras\": [0, 1]}}]}}}");
    String h2 = "jdbc:dxtransform:config=" + optional + ";h2:mem:";
    assertThat(ChildJvm.current().run(ListDrivers.class, builtIn(), PHONE, h2, "select 1").lines())
        .containsExactly("138****5678", "1", "io.dxtransform.DxTransformDriver", "none hidden");
  }

  @Test
  void aRealDriverThatOnlyRegistersItselfIsFound() {
    String url = builtIn().replace("jdbc:postgresql:", "jdbc:unlisted:");
    ChildJvm jvm = ChildJvm.current().with(org.postgresql.Driver.class);
    assertThat(jvm.run(UnlistedDriver.class, url, PHONE).lines()).containsExactly("138****5678");
  }

  @Test
  void builtInStepsLoadNoScriptEngineAndNoCalcite() {
    assertThat(classesLoadedFor(builtIn(), PHONE))
        .contains("io.dxtransform.jdbc.Connector")
        .noneMatch(name -> name.matches("(groovy|org.codehaus|org.mozilla|org.apache.calcite).*"))
        .noneMatch(name -> name.startsWith("com.googlecode.aviator"));
  }

  @Test
  void anotherDriversUrlLoadsNothingButTheEntryPoint() {
    assertThat(classesLoadedFor(crm.url(), PHONE))
        .filteredOn(name -> name.matches("io.dxtransform.(?!itests).*"))
        .containsExactly("io.dxtransform.DxTransformDriver");
  }

  private static List<String> classesLoadedFor(String url, String sql) {
    ChildJvm jvm = ChildJvm.current().options("-Xlog:class+load:stdout:none");
    return jvm.with(org.postgresql.Driver.class).run(PrintRows.class, url, sql).lines().stream()
        .map(line -> line.split(" ")[0])
        .toList();
  }

  private static String builtIn() {
    return crm.maskedUrl(Project.file("conf/sample.json"));
  }

  private static void assertEverythingWorks(ChildJvm jvm, Class<?> main, String... first) {
    Path twoSources = Project.write("rules.json", TWO_SOURCES.formatted(crm.url(), sales.url()));
    Stream<String> statements =
        Stream.of(
            builtIn(),
            PHONE,
            crm.maskedUrl(Project.write("rules.json", SCRIPTS)),
            PHONE,
            "jdbc:dxtransform:config=" + twoSources,
            "select c.phone, count(*) from crm.customers c"
                + " join sales.visits v on v.customer_id = c.id group by c.phone");
    String[] arguments = Stream.concat(Stream.of(first), statements).toArray(String[]::new);
    assertThat(jvm.options("-XX:TieredStopAtLevel=1").run(main, arguments).lines())
        .containsExactly("138****5678", "138-a-j", "138****5678|2");
  }
}
