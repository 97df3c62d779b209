package io.dxtransform.lexer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.fake.FakeSession;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LexerTest {
  private static final Dialect POSTGRES = FakeSession.dialect();

  private static List<String> values(String sql) throws SQLException {
    return Lexer.read(sql, POSTGRES, ParameterStyle.QUESTION_MARK).stream()
        .map(Token::value)
        .toList();
  }

  private static String written(List<Token> tokens) {
    return tokens.stream().map(token -> token.lead() + token.text()).collect(Collectors.joining());
  }

  @Test
  void quotesAndCommentsHideWhatTheyHold() throws SQLException {
    assertThat(
            values(
                "A \"b\"\"C\" /* x /* y */ ' */ $q$ $$ ' $q$ -- from t\n'it''s'\n'!' U&\"\\0061\""))
        .containsExactly("a", "b\"C", " $$ ' ", "it's!", "a");
  }

  @Test
  void anOperatorEndsWhereTheServerEndsIt() throws SQLException {
    assertThat(values("a<-1 @-b ??| c*--x"))
        .containsExactly("a", "<", "-", "1", "@-", "b", "?|", "c", "*");
  }

  @Test
  void escapesBecomePlainSqlAndJoinNoWords() throws SQLException {
    assertThat(written(Lexer.read("a{oj b}c = {d'2024-01-01'} + x{fn now()}", POSTGRES)))
        .isEqualTo("a b c = {d '2024-01-01'} + x {fn now()}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'open",
        "/* open",
        "(a",
        "a)",
        "(a]",
        "1from",
        "$1",
        "/*/ */",
        "{x a}",
        "U&'a' UESCAPE '!'"
      })
  void doubtfulTextIsRefused(String sql) {
    assertThatThrownBy(() -> new Tokens(Lexer.read(sql, POSTGRES)))
        .hasFieldOrPropertyWithValue("SQLState", "42501");
  }

  @Property(tries = 500, seed = "1")
  void tokensPutTogetherGiveTheTextBack(@ForAll("statements") String sql) throws SQLException {
    assertThat(written(Lexer.read(sql, POSTGRES, ParameterStyle.QUESTION_MARK))).isEqualTo(sql);
  }

  @Property(tries = 500, seed = "2")
  void statementsShareAShapeOnlyIfTheirComparedLiteralsAloneDiffer(
      @ForAll("statements") String rest, @ForAll int key) throws SQLException {
    StatementShape one = new StatementShape(Lexer.read("select a = 1 " + rest, POSTGRES));
    StatementShape other =
        new StatementShape(Lexer.read("select a = " + Math.abs((long) key) + " " + rest, POSTGRES));
    assertThat(other.key()).isEqualTo(one.key());
    assertThat(other.literals().get(0)).isEqualTo(String.valueOf(Math.abs((long) key)));
    assertThat(new StatementShape(Lexer.read("select a = '1' " + rest, POSTGRES)).key())
        .isNotEqualTo(one.key());
    assertThat(new StatementShape(Lexer.read("select a = 1 " + rest + " 2", POSTGRES)).key())
        .isNotEqualTo(one.key());
  }

  @Provide
  Arbitrary<String> statements() {
    return Arbitraries.of(
            "select",
            "Ünï",
            "\"a b\"",
            "'x''y'",
            "1.5e3",
            "7",
            "=",
            "<=",
            "::",
            "?",
            ",",
            "/* c */ z",
            "-- c\n z",
            "$$;$$")
        .list()
        .ofMinSize(1)
        .map(words -> String.join(" ", words));
  }
}
