package io.dxtransform.itests.bench;

import com.google.common.hash.Hashing;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Customers and as many orders, both with a pseudonymised e-mail address and a scripted column. The
 * transformed copy is computed by the database, so it owes nothing to the driver.
 */
final class LadderTables {
  private static final String KEY = "benchmark";
  private static final int SHA_256_BLOCK_BYTES = 64;
  private static final String PSEUDONYM =
      "{\"name\": \"dx_hmac\", \"parameter\": {\"column\": \"email\", \"key\": \"" + KEY + "\"}}";
  private static final String SCRIPT =
      """
      , {"name": "dx_groovy", "parameter": {"code": "String s = record.getColumn('%1$s').asString();\
       record.setColumn('%1$s', new StringColumn(%2$s)); return record"}}
      """;

  private LadderTables() {}

  /** Without the scripts, a statement must read neither phone nor card to agree with the copy. */
  static Path rules(boolean scripts) {
    String phone = SCRIPT.formatted("phone", "s.substring(0, 3) + '****' + s.substring(7)");
    String card = SCRIPT.formatted("card", "'********' + s.substring(8)");
    return Project.write(
        "rules.json",
        "{\"tables\": {\"customers\": {\"transformer\": [%s]}, \"orders\": {\"transformer\": [%s]}}}"
            .formatted(PSEUDONYM + (scripts ? phone : ""), PSEUDONYM + (scripts ? card : "")));
  }

  /** Fills the database with the raw tables or, if masked, with their copy. */
  static void load(Database db, int rows, boolean masked) throws SQLException {
    // Every fourth customer has four orders, which lie far apart.
    String buyer = "(1 + 4 * mod(i * 7919, " + Math.max(1, rows / 4) + "))";
    String phone = digits("i * 7919", 8);
    String card = digits("i * 104729", 4);
    create(
        db,
        "customers",
        "email varchar(64), phone varchar(11), city varchar(20)",
        String.join(
            ", ",
            email(db, "i", masked),
            masked ? "concat('138****', right(" + phone + ", 4))" : "concat('138', " + phone + ")",
            "concat('city ', mod(i, 50))"),
        rows);
    create(
        db,
        "orders",
        "customer_id bigint, email varchar(64), card varchar(12), amount int",
        String.join(
            ", ",
            buyer,
            email(db, buyer, masked),
            "concat('" + (masked ? "********" : "62220212") + "', " + card + ")",
            "mod(i, 997)"),
        rows);
    if (db.engine() == Engine.POSTGRES) {
      // A scan must start at the first row, or a bare LIMIT would differ between the databases.
      db.execute("alter database " + db.name() + " set synchronize_seqscans = off", "analyze");
    } else {
      // MariaDB has no hash join by default, and would compare every pair of rows.
      db.execute("create index by_email on customers (email)", "analyze table customers, orders");
    }
  }

  private static void create(Database db, String table, String columns, String values, int rows)
      throws SQLException {
    String insert =
        "insert into " + table + " select i, " + values + " from " + People.numbers(db, rows);
    if (db.engine() == Engine.POSTGRES) {
      db.execute(
          "create unlogged table " + table + " (id bigint, " + columns + ")",
          insert,
          "set maintenance_work_mem = '512MB'",
          // Building the index also marks every row as committed, so no timed read has to.
          "alter table " + table + " add primary key (id)");
    } else {
      db.execute("create table " + table + " (id bigint primary key, " + columns + ")", insert);
    }
  }

  private static String digits(String number, int count) {
    return "lpad(concat('', mod(%s, %d)), %d, '0')"
        .formatted(number, (long) Math.pow(10, count), count);
  }

  private static String email(Database db, String customer, boolean masked) {
    String raw = "concat('user', " + customer + ", '@example.com')";
    if (!masked) {
      return raw;
    }
    // HMAC is hash(outer key + hash(inner key + text)), and neither database has it built in.
    String hmac =
        db.engine() == Engine.POSTGRES
            ? "encode(sha256('\\x%s'::bytea || sha256('\\x%s'::bytea || %s::bytea)), 'hex')"
            : "sha2(concat(x'%s', unhex(sha2(concat(x'%s', %s), 256))), 256)";
    return hmac.formatted(paddedKey(0x5c), paddedKey(0x36), raw);
  }

  private static String paddedKey(int pad) {
    byte[] block = Arrays.copyOf(KEY.getBytes(StandardCharsets.UTF_8), SHA_256_BLOCK_BYTES);
    for (int i = 0; i < block.length; i++) {
      block[i] ^= (byte) pad;
    }
    return HexFormat.of().formatHex(block);
  }

  /** The pseudonym of one customer's address, as a SQL literal. */
  static String pseudonym(int customer) {
    return "'"
        + Hashing.hmacSha256(KEY.getBytes(StandardCharsets.UTF_8))
            .hashString("user" + customer + "@example.com", StandardCharsets.UTF_8)
        + "'";
  }
}
