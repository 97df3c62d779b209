package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** The job of docs/masked-copy.md, under the rules that scan drafts. */
class DataXCopyTest {
  private static final String TABLES =
      """
      create table customers (email varchar(40) primary key, first_name text not null, ssn int unique,
        phone varchar(20) check (phone like '+1%'), born date not null, photo blob, profile json);
      create table orders (id int primary key, buyer varchar(60) not null, total decimal(9, 2),
        foreign key (buyer) references customers (email));
      """;

  @Test
  void theCopyKeepsItsKeysAndHoldsNoMarker() throws IOException, SQLException {
    try (DataX datax = new DataX("mysqlreader");
        Database db = Engine.MARIADB_CONNECTOR_J.create();
        Database copy = Engine.MARIADB_CONNECTOR_J.create()) {
      copy.script(TABLES);
      db.script(
          TABLES
              + """
              insert into customers select concat('secret', seq, '@corp.com'), 'Secretia', 765432100 + seq,
                '+12007654321', '1990-05-17', 'secret', '{"plan": "gold", "surname": "Secretson"}' from seq_1_to_50;
              insert into orders select ssn % 100, upper(email), 1.50 from customers;
              """);
      List<String> draft =
          ChildJvm.current()
              .env("DXTRANSFORM_PASSWORD", Database.PASSWORD)
              .command("scan", "--style=fake", "--url=" + db.bareUrl(), "--user=" + db.user())
              .lines();
      Path rules =
          Project.write("rules.json", String.join("\n", draft).replace("${env.MASK_KEY}", "key"));
      String page = Files.readString(Project.file("docs/masked-copy.md"));
      String job =
          StringUtils.substringBetween(page, "```json", "```")
              .replace("/etc/rules.json", rules.toString())
              .replace("jdbc:mysql://db/shop", db.bareUrl())
              .replace("jdbc:mysql://dev/shop_dev", copy.bareUrl())
              .replaceAll(
                  "\"(reader|dev)\", \"password\": \"...\"",
                  "\"" + db.user() + "\", \"password\": \"" + Database.PASSWORD + "\"")
              .replace(
                  "{\"job\":",
                  "{\"core\": {\"container\": {\"job\": {\"sleepInterval\": 100}}}, \"job\":");
      datax.addWriter("mysqlwriter");
      for (String table : List.of("orders", "customers")) {
        ChildJvm.Result run =
            datax.start(Project.write("job.json", job.replace("${table}", table)));
        assertThat(run.status()).as(run.out()).isZero();
      }
      try (Connection connection = copy.connect()) {
        assertThat(Rows.of(connection, "select * from customers join orders on buyer = email"))
            .hasSize(50)
            .allMatch(row -> row.contains("gold") && row.endsWith("1.50"))
            .noneMatch(row -> row.matches("(?i).*(secret|7654321|1990-05-17).*"));
      }
    }
  }
}
