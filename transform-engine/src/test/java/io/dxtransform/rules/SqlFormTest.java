package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.chain.SqlForm;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.IntFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.commons.lang3.StringUtils;

/**
 * Holds each chain's SQL form equal to its JVM form, on H2 with the plainest spelling of the words.
 * The dialects' own spellings are tested with the databases.
 */
class SqlFormTest {
  private static final String COLUMNS = "id bigint, t varchar(6), n smallint, d timestamp";
  private static final IntFunction<String> NAMES = i -> List.of("id", "t", "n", "d").get(i);

  private final TimeZone zone = TimeZone.getDefault();
  private Path folder;
  private Connection database;

  @BeforeProperty
  void open() throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    folder = Files.createTempDirectory("forms");
    database = DriverManager.getConnection("jdbc:h2:mem:");
  }

  @AfterProperty
  void close() throws Exception {
    TimeZone.setDefault(zone);
    database.close();
    Files.deleteIfExists(folder.resolve("dirty.jsonl"));
    Files.delete(folder.resolve("rules.json"));
    Files.delete(folder);
  }

  @Provide
  Arbitrary<String> anyStep() {
    Arbitrary<Integer> small = Arbitraries.integers().between(0, 5);
    Arbitrary<String> shape =
        Arbitraries.of(
            "dx_substr `paras`: [#1, #2]",
            "dx_substr `paras`: [#1, #2], `onError`: `null`",
            "dx_replace `paras`: [#1, #2, `'@`]",
            "dx_pad `paras`: [`l`, #1, `xy`]",
            "dx_pad `paras`: [`r`, #1, `密`]",
            "dx_digest `paras`: [`md5`, `toUpperCase`]",
            "dx_mask `keepFirst`: #1, `keepLast`: #2",
            "dx_mask `start`: #1, `length`: #2",
            "dx_mask `before`: `@`",
            "dx_mask `after`: `@a`",
            "dx_mask `preset`: `email`",
            "dx_const `paras`: [null]",
            "dx_const `paras`: [-#1]",
            "dx_default `paras`: [#1]",
            "dx_bucket `paras`: [1#1]",
            "dx_date_trunc `paras`: [`day`]",
            "dx_filter `paras`: [`#op`, #1]",
            "dx_filter `paras`: [`#op`, null]",
            "dx_filter `paras`: [`#op`, `1970-01-01`]",
            "dx_filter `paras`: [`like`, `a.*`]");
    return Combinators.combine(
            shape,
            Arbitraries.of("t", "t", "n", "d"),
            small,
            small,
            Arbitraries.of("=", "!=", "<", "<=", ">", ">="))
        .as(
            (text, column, first, second, operator) -> {
              String[] parts =
                  text.replace("#1", "" + first)
                      .replace("#2", "" + second)
                      .replace("#op", operator)
                      .split(" ", 2);
              return step(parts[0], "`column`: `" + column + "`, " + parts[1]);
            });
  }

  @Provide
  Arbitrary<List<String>> chains() {
    return anyStep().list().ofMinSize(1).ofMaxSize(3);
  }

  @Provide
  Arbitrary<List<String[]>> rows() {
    return Combinators.combine(
            Arbitraries.strings().withChars("a@1 密").ofMaxLength(6).injectNull(0.1),
            Arbitraries.of("0", "3", "-7", "125", "-32768", "32767").injectNull(0.1),
            Arbitraries.of("00:00:00", "00:00:00.001", "00:00:00.0025", "13:14:15")
                .map("1970-01-01 "::concat)
                .injectNull(0.1))
        .as((text, number, time) -> new String[] {"1", text, number, time})
        .list()
        .ofSize(8);
  }

  @Property(tries = 1200, seed = "7")
  void theSqlFormGivesTheJvmsValuesAndFates(
      @ForAll("chains") List<String> chain, @ForAll("rows") List<String[]> rows) throws Exception {
    Bench bench;
    try {
      bench = new Bench(folder, COLUMNS, steps(chain.toArray(String[]::new)));
    } catch (SQLException misfit) {
      Assume.that(false);
      return;
    }
    String unfiltered = bench.program().unfiltered(new Words(), NAMES);
    SqlForm form = formOf(bench);
    for (String[] cells : rows) {
      long dirtyBefore = bench.accounting.rowsDirty();
      Map<String, String> row = bench.row(cells);
      boolean dirty = bench.accounting.rowsDirty() > dirtyBefore;
      if (unfiltered != null && (dirty || row != null)) {
        assertThat(select(unfiltered, cells)).isEqualTo("TRUE");
      }
      if (form == null) {
        continue;
      }
      assertThat(select(Objects.toString(form.kept(), "TRUE"), cells))
          .isEqualToIgnoringCase("" + (row != null));
      assertThat(select(Objects.toString(form.dirty(), "FALSE"), cells))
          .isEqualToIgnoringCase("" + dirty);
      for (int i = 1; row != null && i < cells.length; i++) {
        String value = row.get(NAMES.apply(i));
        Field field = bench.chain.fields().get(i);
        assertThat(select(form.value(i), cells)).isEqualTo(value);
        assertThat(value != null || field.nullable()).isTrue();
        if (value != null && field.type().kind() == Kind.STRING) {
          assertThat(value).hasSizeLessThanOrEqualTo(field.type().precision());
        }
      }
    }
  }

  @Property(tries = 50, seed = "7")
  void aLongChainDeclinesInsteadOfGrowingWithoutBound(@ForAll("anyStep") String step)
      throws Exception {
    Assume.that(step.contains("`t`") && !step.matches(".*dx_(bucket|date_trunc).*"));
    Bench bench =
        new Bench(folder, COLUMNS, steps(Collections.nCopies(60, step).toArray(String[]::new)));
    SqlForm form = formOf(bench);
    assertThat(form == null ? "" : form.value(1) + form.dirty()).hasSizeLessThan(70_000);
  }

  private static SqlForm formOf(Bench bench) {
    try {
      return bench.program().sql(new Words(), NAMES);
    } catch (NoSqlForm declined) {
      assertThat(declined).hasMessageMatching(".*(regular expressions|too long|spell).*");
      return null;
    }
  }

  private String select(String expression, String[] cells) throws SQLException {
    String row = "(SELECT CAST(? AS VARCHAR) t, CAST(? AS SMALLINT) n, CAST(? AS TIMESTAMP) d)";
    try (PreparedStatement query =
        database.prepareStatement("SELECT " + expression + " FROM " + row)) {
      for (int i = 1; i < cells.length; i++) {
        query.setString(i, cells[i]);
      }
      ResultSet result = query.executeQuery();
      result.next();
      return result.getString(1);
    }
  }

  private static final class Words implements SqlWords {
    @Override
    public String text(String value) {
      return "'" + value.replace("'", "''") + "'";
    }

    @Override
    public String asText(String value, FieldType type) {
      String text = "CAST(" + value + " AS VARCHAR)";
      return type.kind() == Kind.DATETIME ? "LEFT(" + text + ", 19)" : text;
    }

    @Override
    public String length(String text) {
      return "CAST(LENGTH(" + text + ") AS INT)";
    }

    @Override
    public String slice(String text, String start, String count) {
      return "LEFT(" + sliceFrom(text, start) + ", " + count + ")";
    }

    @Override
    public String sliceFrom(String text, String start) {
      return "SUBSTRING(" + text + " FROM " + start + " + 1)";
    }

    @Override
    public String indexOf(String text, String part) {
      return "(LOCATE(" + part + ", " + text + ") - 1)";
    }

    @Override
    public String concat(String... texts) {
      return "(" + String.join(" || ", texts) + ")";
    }

    @Override
    public String repeat(String text, String count) {
      return "REPEAT(" + text + ", " + count + ")";
    }

    @Override
    public String digest(String text, String algorithm, boolean upperCase) {
      return "UPPER(RAWTOHEX(HASH('" + algorithm + "', STRINGTOUTF8(" + text + "))))";
    }

    @Override
    public String compareText(String left, String operator, String right) {
      return "(" + left + " " + operator + " " + right + ")";
    }

    @Override
    public String compareNumber(String value, FieldType type, String operator, BigDecimal number) {
      return compareText(value, operator, number.toPlainString());
    }

    @Override
    public String compareTime(String value, FieldType type, String operator, LocalDateTime time) {
      return compareText(value, operator, "TIMESTAMP '" + Timestamp.valueOf(time) + "'");
    }

    @Override
    public String floorTo(String value, FieldType type, BigDecimal width) {
      return "CAST(FLOOR(" + value + " / " + width + ".0) * " + width + " AS BIGINT)";
    }

    @Override
    public String truncate(String value, FieldType type, ChronoUnit unit) {
      return "DATE_TRUNC(" + StringUtils.chop(unit.name()) + ", CAST(" + value + " AS TIMESTAMP))";
    }

    @Override
    public void requireReadable(FieldType type) {}
  }
}
