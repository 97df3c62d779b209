package io.dxtransform.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.fake.FakeSession;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Tokens;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutlineTest {
  private static final Dialect POSTGRES = FakeSession.dialect();

  private static String tables(String sql) throws SQLException {
    return Outline.of(new Tokens(Lexer.read(sql, POSTGRES)), POSTGRES).items().stream()
        .filter(item -> item.name() != null && item.cte() == null)
        .map(item -> item.name().toString())
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select extract(day from x), y is not distinct from z from a            | a
          select 1 as as, 2 as from, t.from, 3 distinct, 4 table from s.a t      | s.a
          select * from a, (b join c on x), ((select 1 from d) e join f using (i)) | a b c d f
          select * from a join b on x in (select 1 from c), d where e, f         | a b c d
          select * from only a, lateral f((table b)) g, rows from (h()) i, c     | a b c
          with a as (table a), b as (table a) select * from a, b, c              | a c
          with recursive a as (table b), b as (table c) table a                  | c
          select * from (with a as (select 1) table a) x, a                      | a
          (select 1 from a) union table b order by (select 1 from c)             | a b c
          select * from a order by x, y limit (select 1 from b)                  | a b
          with a as (select 1) update a set x = 1, y = 2 from b, c returning d, e | a b c
          delete from a using b, c where x                                       | a b c
          insert into a (x) select 1 from b on conflict (x) do update set x = 1, y = 2 | a b
          """)
  void everyTableIsFoundAndNothingElse(String sql, String expected) throws SQLException {
    assertThat(tables(sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select (from a)",
        "select * from 'a'",
        "select * from a where x join b",
        "select * from",
        "select * from a.b.c.d"
      })
  void aTableThatCannotBePlacedIsRefused(String sql) {
    assertThatThrownBy(() -> tables(sql)).hasFieldOrPropertyWithValue("SQLState", "42501");
  }

  @Test
  void nestingStopsAtItsLimitAndNotAtTheStack() throws SQLException {
    assertThat(tables("select * from (".repeat(500) + "table a" + ") x".repeat(500)))
        .isEqualTo("a");
    assertThatThrownBy(() -> tables("(".repeat(501) + ")".repeat(501)))
        .hasFieldOrPropertyWithValue("SQLState", "54000");
  }
}
