package io.dxtransform.itests.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;

/** A database for clients to read, and its transformed copy, made without the driver. */
record Crm(Database raw, Database copy) implements AutoCloseable {
  /** A method source of each server with each {@link Masking}. */
  static final String SERVERS_AND_MASKINGS = "io.dxtransform.itests.clients.Crm#serversAndMaskings";

  private static final Map<Engine, Crm> SHARED = new EnumMap<>(Engine.class);
  private static final List<String> CITIES = List.of("北京", "Lyon", "Oslo");

  /** On MySQL a rule reaches every database of the server, so no table may outlast its tests. */
  static final class Dropped implements AfterAllCallback {
    @Override
    public void afterAll(ExtensionContext context) throws SQLException {
      for (Crm crm : SHARED.values()) {
        crm.close();
      }
      SHARED.clear();
    }
  }

  static Stream<Arguments> serversAndMaskings() {
    return Engine.servers().stream()
        .flatMap(engine -> Stream.of(Masking.values()).map(way -> Arguments.of(engine, way)));
  }

  /** One with 600 customers, which the tests of a class share until it is {@link Dropped}. */
  static Crm on(Engine engine) throws SQLException {
    if (!SHARED.containsKey(engine)) {
      SHARED.put(engine, create(engine, 600));
    }
    return SHARED.get(engine);
  }

  static Crm create(Engine engine, int customers) throws SQLException {
    List<List<Object>> stored = new ArrayList<>();
    List<List<Object>> shown = new ArrayList<>();
    for (int id = 1; id <= customers; id++) {
      boolean dirty = id % 97 == 0;
      boolean deleted = id % 10 == 0;
      String phone = "13%d%04d%04d".formatted(id % 7, id * 37 % 10_000, id % 50);
      List<Object> row = customer(id, dirty ? "12" : id % 31 == 0 ? null : phone, deleted);
      stored.add(row);
      if (!dirty && !deleted) {
        List<Object> masked = new ArrayList<>(row.subList(0, row.size() - 1));
        masked.set(
            2, row.get(2) == null ? null : phone.substring(0, 3) + "****" + phone.substring(7));
        masked.set(3, md5(row.get(3).toString()));
        shown.add(masked);
      }
    }
    return new Crm(
        load(engine, "int", ", secret varchar(20)", stored, "13812345678"),
        load(engine, "varchar(32)", "", shown, "138****5678"));
  }

  private static List<Object> customer(int id, String phone, boolean deleted) {
    LocalDate born = LocalDate.of(1980, 1, 1).plusDays(id % 900 * 11L);
    return Arrays.asList(
        id,
        "客户 " + id,
        phone,
        1000 + id % 40,
        CITIES.get(id % CITIES.size()),
        deleted ? "deleted" : "active",
        BigDecimal.valueOf(id * 125L, 2),
        born,
        born.plusYears(20).atTime(12, 30, 15, 123_456_000),
        "secret " + id);
  }

  private static Database load(
      Engine engine, String pinType, String hidden, List<List<Object>> rows, String devicePhone)
      throws SQLException {
    Database db = engine.create();
    db.script(
        """
        create table customers (
          id int primary key, name varchar(40), phone varchar(20), pin %s, city varchar(20),
          status varchar(10), balance decimal(10, 2), born date, seen %s(6) %s);
        create table orders (id int primary key, customer_id int, amount decimal(10, 2));
        insert into orders values
          (1, 1, 120.50), (2, 1, 35.00), (3, 2, 99.99), (4, 10, 1.00), (5, 97, 7.25), (6, 31, 8.00);
        create view contacts as select id, phone, pin from customers
        """
            .formatted(pinType, engine.isMySqlFamily() ? "datetime" : "timestamp", hidden));
    if (engine == Engine.POSTGRES) {
      db.script(
          """
          create table devices (id int primary key, phone text, token uuid, tags text[], prefs jsonb);
          insert into devices values
            (1, '%s', '123e4567-e89b-12d3-a456-426614174000', '{a,"b c"}', '{"dark": true}'),
            (2, null, null, null, null)
          """
              .formatted(devicePhone));
    }
    String insert = "insert into customers values (?" + ", ?".repeat(rows.get(0).size() - 1) + ")";
    try (Connection connection = db.connect();
        PreparedStatement statement = connection.prepareStatement(insert)) {
      connection.setAutoCommit(false);
      for (List<Object> row : rows) {
        for (int i = 0; i < row.size(); i++) {
          statement.setObject(i + 1, row.get(i));
        }
        statement.addBatch();
      }
      statement.executeBatch();
      connection.commit();
    }
    return db;
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  Connection masked(Masking masking, String... settings) throws SQLException {
    return raw.masked(masking.rules(raw, settings));
  }

  /** A connection to two sources, {@code crm} and {@code sales}, that both hold these tables. */
  Connection federated(Masking masking, String... settings) throws SQLException {
    List<String> members = new ArrayList<>(List.of(settings));
    members.add(
        """
        "sources": {"crm": {"url": "%1$s", "schema": "%2$s"}, "sales": {"url": "%1$s", "schema": "%2$s"}}
        """
            .formatted(raw.url(), raw.schema()));
    return DriverManager.getConnection(
        "jdbc:dxtransform:config=" + masking.rules(raw, members.toArray(String[]::new)));
  }

  /** What the copy answers. */
  List<String> expected(String sql) throws SQLException {
    try (Connection connection = copy.connect()) {
      return Rows.of(connection, sql);
    }
  }

  /** A gateway in front of the raw tables. Its user is ann. */
  RunningGateway gateway(Masking masking) throws IOException, SQLException {
    return RunningGateway.on(raw.newUser("customers"), Files.readString(masking.rules(raw)))
        .start();
  }

  @Override
  public void close() throws SQLException {
    raw.close();
    copy.close();
  }
}
