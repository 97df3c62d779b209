package io.dxtransform.itests.clients;

import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Crm.Dropped.class)
class ScrollingTest {
  private static final String PLAIN = "select id, phone, balance from customers order by id";
  private static final String NESTED =
      "select id, lower(phone), balance from customers order by id";

  enum Route {
    PASS("pass", Masking.BUILT_IN, "select id, customer_id, amount from orders order by id"),
    STREAM("stream", Masking.GROOVY, PLAIN),
    REWRITE("rewrite", Masking.BUILT_IN, NESTED),
    STAGED("rewrite", Masking.GROOVY, NESTED),
    CALCITE("calcite", Masking.BUILT_IN, NESTED);

    final String word;
    final Masking masking;
    final String onCopy;

    Route(String word, Masking masking, String onCopy) {
      this.word = word;
      this.masking = masking;
      this.onCopy = onCopy;
    }

    String sql() {
      return this == CALCITE ? onCopy.replace("customers", "crm.customers") : onCopy;
    }

    Connection open(Crm crm, String... settings) throws SQLException {
      return this == CALCITE ? crm.federated(masking, settings) : crm.masked(masking, settings);
    }
  }

  static Stream<Arguments> enginesAndRoutes() {
    return Engine.withDialect().stream()
        .flatMap(engine -> Stream.of(Route.values()).map(route -> Arguments.of(engine, route)));
  }

  @ParameterizedTest
  @MethodSource("enginesAndRoutes")
  void aRandomWalkLandsWhereItDoesOnTheCopy(Engine engine, Route route) throws SQLException {
    // The drivers differ on moves beyond the ends, where H2 does as JDBC says.
    Crm crm = Crm.on(engine);
    Engine oracle = route == Route.PASS ? engine : Engine.H2;
    try (Connection masked = route.open(crm);
        Connection copy = Crm.on(oracle).copy().connect()) {
      if (route != Route.PASS) {
        assertThat(Rows.of(masked, "explain " + route.sql()).get(0))
            .containsIgnoringCase(route.word);
      }
      assertThat(walk(masked, route.sql())).isEqualTo(walk(copy, route.onCopy));
    }
  }

  private static List<String> walk(Connection connection, String sql) throws SQLException {
    Random random = new Random(7);
    List<String> seen = new ArrayList<>();
    try (PreparedStatement statement =
            connection.prepareStatement(sql, TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY);
        ResultSet result = statement.executeQuery()) {
      assertThat(result.getType()).isEqualTo(TYPE_SCROLL_INSENSITIVE);
      for (int i = 0; i < 300; i++) {
        int distance = random.nextInt(-600, 600);
        int move = random.nextInt(6);
        boolean onRow =
            switch (move) {
              case 0 -> result.next();
              case 1 -> result.previous();
              case 2 -> result.first();
              case 3 -> result.last();
              case 4 -> result.absolute(distance);
              default -> result.relative(distance);
            };
        String place =
            List.of(
                    result.getRow(),
                    result.isBeforeFirst(),
                    result.isFirst(),
                    result.isLast(),
                    result.isAfterLast())
                .toString();
        String row =
            onRow
                ? result.getInt(1)
                    + " "
                    + result.getString(2)
                    + " "
                    + result.wasNull()
                    + " "
                    + result.getBigDecimal(3)
                : "";
        seen.add(move + " " + distance + " " + place + row);
      }
    }
    return seen;
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAM", "CALCITE"})
  void rowsThatTheDriverKeepsForScrollingStopAtMaxMemory(Route route) throws SQLException {
    Crm crm = Crm.on(Engine.POSTGRES);
    String sql = route.sql().replace(" order by id", "");
    try (Connection masked = route.open(crm, "\"maxMemory\": 20000");
        Statement statement = masked.createStatement(TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY)) {
      Replay.failsWith("54000", () -> statement.executeQuery(sql).last());

      assertThat(Rows.of(masked, sql)).containsExactlyInAnyOrderElementsOf(crm.expected(PLAIN));
      statement.setMaxRows(20);
      ResultSet page = statement.executeQuery(sql);
      assertThat(page.last()).isTrue();
      assertThat(page.getRow()).isEqualTo(20);
    }
  }
}
