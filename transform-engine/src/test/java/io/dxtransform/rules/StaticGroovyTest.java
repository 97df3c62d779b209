package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.chain.Run;
import io.dxtransform.step.SourceCells;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script that is compiled statically for speed must do what dynamic Groovy does. */
class StaticGroovyTest {
  private static final String COLUMNS = "id bigint, a varchar, b varchar, n numeric(9,2)";
  private static final String[] TEXTS = {null, "", "ab", "13812345678", "7"};
  private static final String[] NUMBERS = {null, "0.00", "7.00", "-2.50"};
  private static final String READ =
      "String a = record.getColumn(1).asString(); def b = record.getColumn('b').asString();"
          + " Column n = record.getColumn(3); ";

  @TempDir Path folder;

  private Bench bench(String code) throws Exception {
    String text = code.replace("\"", "\\\"") + "; return record";
    return new Bench(folder, COLUMNS, steps(step("dx_groovy", "`code`: `" + text + "`")));
  }

  /** A dynamic call first passes through Groovy's method selection. */
  private static boolean isDynamic(Bench bench) throws Exception {
    AtomicBoolean dynamic = new AtomicBoolean();
    SourceCells cells =
        field -> {
          dynamic.set(Arrays.toString(new Throwable().getStackTrace()).contains("IndyInterface"));
          throw new SQLException("seen");
        };
    try (Run run = bench.program().start(bench.accounting.begin(), cells)) {
      assertThatThrownBy(run::accept).hasMessage("seen");
    }
    return dynamic.get();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "record.setColumn(1, new StringColumn(a.substring(0, 3) + '****' + b + a.length()))",
        "record.setColumn(1, new StringColumn(a.take(1) + '' + (b ? b.drop(1) : '-') + '*' * 2))",
        "record.setColumn(1, new StringColumn(md5(a))); if (record.getColumn(1).asString().contains('00')) return null",
        "record.setColumn(1, new StringColumn(md5(a.trim() + '.'))); record.setColumn(2, record.getColumn(1))",
        "Column unused = new StringColumn(md5(a))",
        "if (a == '7') record.setColumn(3, b ? new StringColumn(md5(b)) : n)",
        "record.setColumn(1, new StringColumn(a + 'x')); b += 'y'; record.setColumn(2, new StringColumn(b))",
        "record.setColumn(1, new StringColumn(md5(a ?: '') + sha1(b)))",
        "record.setColumn(1, new StringColumn(\"$a-${b?.trim()}\"))",
        "record.setColumn(1, new StringColumn(a.replace(b, '*').padLeft(4, b).take(5)))",
        "record.setColumn(1, new StringColumn(a.startsWith(b) || !b ? null : '*' * (a.indexOf(b) + 1)))",
        "record.setColumn(1, new LongColumn(n.asLong())); record.setColumn(2, new DoubleColumn(a))",
        "record.setColumn(3, new DoubleColumn(n.asDouble()))",
        "if (a == b || (a && b != 'ab' && a.contains(b))) return null",
        "if (n.asLong() > 0) return null",
        "if (n.asLong() <= -1 || n.asDouble() == 7) return null",
        "if (n.asBigDecimal() == 7.0 || n.asBigDecimal() < n.asLong()) return null",
        "if (n.asLong() != n.asBigInteger() || n.getRawData() == null) return null",
        "if (0 >= n.asDouble() && n.asLong() < n.asLong()) return null",
        "for (int i = 0; i < a.length(); i++) { if (i > 2) break; b += '#' }; record.setColumn(2, new StringColumn(b))",
        "int i = 2147483647; i += a.length(); record.setColumn(1, new StringColumn('' + i * 2))"
      })
  void aPlainScriptIsStaticAndMeansTheSame(String code) throws Exception {
    try (Bench plain = bench(READ + code);
        Bench dynamic = bench("[]; " + READ + code)) {
      assertThat(List.of(isDynamic(plain), isDynamic(dynamic))).containsExactly(false, true);
      for (String a : TEXTS) {
        for (String b : TEXTS) {
          for (String n : NUMBERS) {
            assertThat(plain.row("1", a, b, n))
                .as("%s, %s, %s", a, b, n)
                .isEqualTo(dynamic.row("1", a, b, n));
          }
        }
      }
      assertThat(plain.accounting.rowsDirty()).isEqualTo(dynamic.accounting.rowsDirty());
      assertThat(plain.accounting.rowsOut()).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = a.toString()",
        "a = a + b",
        "if (a.equals(b)) return null",
        "if (n) return null",
        "b = 5",
        "a.substring('no such overload')"
      })
  void aScriptThatCouldDifferStaysDynamic(String code) throws Exception {
    try (Bench bench = bench(READ + code)) {
      assertThat(isDynamic(bench)).isTrue();
    }
  }

  @Test
  void aLaterScriptFindsADigestInAStringColumn() throws Exception {
    String digests =
        "`code`: `record.setColumn(1, new StringColumn(md5(record.getColumn(1).asString()))); record`";
    String inspects =
        "`code`: `def c = record.getColumn(1); record.setColumn(1, c); record.setColumn(2, new StringColumn(c.class.simpleName + c.byteSize)); record`";
    try (Bench bench =
        new Bench(
            folder, COLUMNS, steps(step("dx_groovy", digests), step("dx_groovy", inspects)))) {
      assertThat(bench.row("1", "ab", "", "7.00"))
          .asString()
          .contains("187ef4436122d1cc2f40dc2b92f0eba0", "StringColumn32");
    }
  }
}
