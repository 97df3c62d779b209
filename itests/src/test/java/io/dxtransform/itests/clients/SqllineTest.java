package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import sqlline.SqlLine;

@ExtendWith(Crm.Dropped.class)
class SqllineTest {
  @Test
  void aSessionListsColumnsReadsMaskedRowsAndSurvivesARefusal() throws Exception {
    Crm crm = Crm.on(Engine.POSTGRES);
    String plain = "select id, phone, pin from customers where phone is not null order by id";
    String joined =
        "select upper(c.phone), o.amount from customers c join orders o on o.customer_id = c.id where c.id < 5 order by o.id";
    Path script =
        Project.write(
            "session.sql",
            "!columns customers\n!dbinfo\ndelete from customers;\n"
                + plain
                + ";\n"
                + joined
                + ";\n");

    // PostgreSQL's driver is not on this class path, so the bundled one serves.
    ChildJvm.Result session =
        ChildJvm.current()
            .jar(
                Launcher.of(
                    SqlLine.class.getName(),
                    List.of(Project.locationOf(SqlLine.class), Project.jar())))
            .options("-Duser.home=" + Project.scratch())
            .command(
                "-d",
                "io.dxtransform.DxTransformDriver",
                "-u",
                crm.raw().maskedUrl(Masking.BUILT_IN.rules(crm.raw())),
                "-n",
                crm.raw().user(),
                "-p",
                "",
                "--outputformat=csv",
                "--csvDelimiter=|",
                "--force=true",
                "--run=" + script);

    List<String> lines = session.out().replace("'", "").lines().toList();
    assertThat(lines)
        .as(session.err())
        .containsSequence(crm.expected(plain))
        .containsSequence(crm.expected(joined));
    assertThat(session.out()).contains("'customers'|'pin'|'12'").doesNotContain("'secret'");
    assertThat(session.err().lines().filter(line -> line.startsWith("Error"))).hasSize(1);
    assertThat(session.err()).contains("state=42501");
  }
}
