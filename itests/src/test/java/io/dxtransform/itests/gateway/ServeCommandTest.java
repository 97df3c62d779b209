package io.dxtransform.itests.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What serve and user say before any client comes. */
class ServeCommandTest {
  private final Path folder = Project.write("rules.json", ServeFixture.RULES).getParent();

  private ChildJvm.Result run(String input, String arguments) {
    return ChildJvm.current()
        .options("-XX:TieredStopAtLevel=1")
        .in(folder)
        .env("DXTRANSFORM_PASSWORD", Database.PASSWORD)
        .stdin(input)
        .command(arguments.split(" "));
  }

  private ChildJvm.Result serve(Database login) throws IOException {
    Files.writeString(folder.resolve("users.json"), RunningGateway.usersFile(List.of("ann")));
    return run(
        "",
        "serve --config rules.json --users users.json --url "
            + login.bareUrl()
            + " --user "
            + login.user());
  }

  @Test
  void processesThatEditTheUsersAtOnceLoseNothing() {
    Stream.of("ann", "bob", "carl")
        .map(
            name ->
                CompletableFuture.supplyAsync(
                    () -> run("pw\n", "user add " + name + " --users users.json"),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(added -> assertThat(added.join().err()).startsWith("Added "));
    assertThat(run("", "user remove bob --users users.json").status()).isZero();
    assertThat(run("", "user list --users users.json").lines()).containsExactly("ann", "carl");
  }

  @Test
  void aLoginThatCanBecomeASuperuserIsRefusedWithTheGrantsForAReader() throws Exception {
    try (Database db = Engine.POSTGRES.create()) {
      Database member = ServeFixture.reader(db);
      db.execute(
          "alter role " + member.user() + " noinherit",
          "grant " + db.user() + " to " + member.user());
      for (Database login : List.of(db, member)) {
        ChildJvm.Result result = serve(login);
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err())
            .contains(
                "The login " + login.user() + " is a superuser",
                "GRANT CONNECT ON DATABASE " + db.name() + " TO reader;");
      }
    }
  }

  @Test
  void rulesThatDoNotFitTheSourceStopTheStart() throws Exception {
    try (Database db = Engine.POSTGRES.create()) {
      ChildJvm.Result result = serve(db.newUser());
      assertThat(result.status()).isEqualTo(3);
      assertThat(result.err()).contains("rules.json, line 2", "people");
    }
  }

  @Test
  void onJava8BothSayThatTheyNeedJava17() {
    for (String arguments :
        List.of("serve --url jdbc:postgresql:shop", "user add ann --users users.json")) {
      ChildJvm.Result result = ChildJvm.java8().command(arguments.split(" "));
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("needs Java 17 or later, and this is Java 1.8.");
    }
  }
}
