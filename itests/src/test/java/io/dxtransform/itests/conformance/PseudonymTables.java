package io.dxtransform.itests.conformance;

import static io.dxtransform.itests.conformance.Chains.builtIn;
import static io.dxtransform.itests.conformance.Chains.paras;

import com.google.common.hash.Hashing;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The tables of a {@link World} on which late and one-to-one steps can be taken. Their addresses
 * differ only in what a collation or padding may ignore. The test computes their copy by itself.
 *
 * <p>{@code members} and {@code visits} hide rows in SQL, and {@code scripted} does so in a script,
 * which also finds some rows dirty. {@code spare_mail} has another key in each table, or is cut so
 * short that it collides, or ignores case.
 */
final class PseudonymTables {
  private static final List<String> ENDINGS = List.of("a", "A", "a ", "e", "é", "b", "", "7", "😀");
  private static final int STATE = 2;
  private static final int PIN = 6;
  private static final int DIRTY_EVERY = 7;
  private static final int WHOLE = 64;

  private final Dice dice;
  private final Database source;
  private final Database copy;
  private final Map<String, List<String>> chains = new LinkedHashMap<>();
  private final List<Table> tables = new ArrayList<>();
  private final StringBuilder description = new StringBuilder();

  /** A {@code dx_hmac} step. */
  private record Pseudonym(String key, int length, boolean ignoresCase) {
    String step(Column column) {
      String parameters = "\"key\": \"%s\", \"length\": %d, \"ignoreCase\": %b";
      return builtIn("dx_hmac", column.name(), parameters.formatted(key, length, ignoresCase));
    }

    String of(String raw, Column column) {
      if (raw == null) {
        return null;
      }
      String text = column.type().startsWith("char") ? raw.stripTrailing() : raw;
      return Hashing.hmacSha256(key.getBytes(StandardCharsets.UTF_8))
          .hashString(ignoresCase ? text.toLowerCase(Locale.ROOT) : text, StandardCharsets.UTF_8)
          .toString()
          .substring(0, length);
    }
  }

  PseudonymTables(Dice dice, Database source, Database copy) throws SQLException {
    this.dice = dice;
    this.source = source;
    this.copy = copy;
    Column mail = address("mail");
    create("members", "id", mail, false);
    create(
        "visits",
        dice.pick("id", "id", "peer, id", ""),
        dice.oneIn(4) ? address("mail") : mail,
        false);
    create("scripted", "id", mail, true);
  }

  private Column address(String name) {
    Column column =
        new Column(name, dice.pick("varchar(20)", "varchar(20)", "char(12)", "text"), Family.TEXT);
    if (source.engine() == Engine.H2) {
      return dice.oneIn(3) ? new Column(name, "varchar_ignorecase(20)", Family.TEXT) : column;
    }
    String collation =
        source.engine() == Engine.POSTGRES
            ? dice.pick("blind", "\"C\"")
            : dice.pick("utf8mb4_bin", "utf8mb4_unicode_ci");
    return dice.oneIn(2) ? column.collated(collation) : column;
  }

  private void create(String name, String key, Column mail, boolean scripted) throws SQLException {
    Map<Column, Pseudonym> pseudonyms = new LinkedHashMap<>();
    pseudonyms.put(mail, new Pseudonym("k", WHOLE, false));
    pseudonyms.put(
        address("spare_mail"),
        dice.pick(
            List.of(
                new Pseudonym(name, WHOLE, false),
                new Pseudonym("k", 1, false),
                new Pseudonym("k", WHOLE, true))));
    List<List<String>> rows = World.rows(dice, World.FIRST, true);
    List<List<String>> copied = new ArrayList<>();
    for (List<String> row : rows) {
      List<String> transformed = new ArrayList<>(row);
      transformed.set(PIN, row.get(PIN).substring(Trial.SECRET.length()));
      pseudonyms.forEach(
          (column, pseudonym) -> {
            String raw = dice.oneIn(8) ? null : Trial.SECRET + dice.pick(ENDINGS);
            row.add(raw);
            transformed.add(pseudonym.of(raw, column));
          });
      boolean dirty = scripted && Integer.parseInt(row.get(0)) % DIRTY_EVERY == 0;
      if (!row.get(STATE).equals("gone") && !dirty) {
        copied.add(transformed);
      }
    }
    List<String> steps = new ArrayList<>(List.of(hidingRows(scripted), Chains.maskingPin()));
    List<Column> stored = new ArrayList<>(World.FIRST);
    List<Column> shown = new ArrayList<>(World.FIRST);
    pseudonyms.forEach(
        (column, pseudonym) -> {
          steps.add(pseudonym.step(column));
          stored.add(column);
          List<String> samples = List.of(pseudonym.of(Trial.SECRET + "a", column));
          shown.add(
              new Column(column.name(), "varchar(64)", Family.TEXT, column.collation(), samples));
        });
    chains.put(name, dice.shuffled(steps));
    Table table = new Table(name, stored, key);
    table.create(source, rows.iterator());
    description.append(table.definition()).append('\n');
    tables.add(new Table(name, shown, key));
    tables.get(tables.size() - 1).create(copy, copied.iterator());
  }

  private String hidingRows(boolean scripted) {
    if (scripted) {
      String code =
          "if (record.getColumn('state').asString() == 'gone') return null;"
              + " assert record.getColumn('id').asLong() % "
              + DIRTY_EVERY
              + " != 0";
      return Chains.script("dx_groovy", code, "");
    }
    return dice.oneIn(3) ? Chains.where(dice) : builtIn("dx_filter", "state", paras("=", "gone"));
  }

  /** The chains, by their keys in a rules file. */
  Map<String, List<String>> chains() {
    return chains;
  }

  List<Table> tables() {
    return tables;
  }

  @Override
  public String toString() {
    return description.toString();
  }
}
