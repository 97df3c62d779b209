package io.dxtransform.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FakeTest extends StepLaws {
  private static String kind(String kind, String locale) {
    return "`key`: `k`, `kind`: `" + kind + "`, `locale`: `" + locale + "`";
  }

  @ParameterizedTest
  @CsvSource({
    "email, 20",
    "email, 24",
    "email, 25",
    "email, 26",
    "email, 30",
    "email, 37",
    "username, 13",
    "username, 16"
  })
  void aUniqueKindFitsAndStaysUnique(String kind, int width) throws Exception {
    List<String> fakes =
        outcomes("varchar(" + width + ")", "dx_fake", kind(kind, "zh-CN"), numbered("u%d", 10_000));
    String form =
        kind.equals("email")
            ? "([a-z]+\\.)?[a-z2-7]{13}@(example\\.(com|net|org)|x\\.test)"
            : "[a-z2-7_]+";
    assertThat(new HashSet<>(fakes))
        .hasSize(10_000)
        .allMatch(fake -> fake.length() <= width && fake.matches(form));
  }

  @ParameterizedTest
  @CsvSource({"email, 37", "username, 25"})
  void aWideEnoughColumnGivesTheSameAsAnyOther(String kind, int width) throws Exception {
    List<String> values = numbered("u%d", 3000);
    assertThat(outcomes("varchar(" + width + ")", "dx_fake", kind(kind, "en"), values))
        .isEqualTo(outcomes("citext", "dx_fake", kind(kind, "en"), values));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name",
        "firstName",
        "lastName",
        "phone",
        "address",
        "city",
        "postcode",
        "company"
      })
  void everyOtherKindIsCutToFit(String kind) throws Exception {
    for (int width : new int[] {1, 5, 11}) {
      for (String locale : List.of("en", "zh-CN")) {
        assertThat(
                outcomes(
                    "varchar(" + width + ")", "dx_fake", kind(kind, locale), numbered("%d", 200)))
            .allMatch(fake -> !fake.isEmpty() && fake.length() <= width && !fake.endsWith(" "));
      }
    }
  }

  @Test
  void noValueIsItsOwnFake() throws Exception {
    for (int key = 0; key < 10; key++) {
      List<String> digits = numbered("%d", 10);
      List<String> fakes =
          outcomes("varchar(1)", "dx_fake", "`kind`: `postcode`, `key`: " + key, digits);
      assertThat(fakes).zipSatisfy(digits, (fake, digit) -> assertThat(fake).isNotEqualTo(digit));
    }
  }

  @Test
  void letterCaseCountsUnlessItIsIgnored() throws Exception {
    String[] values = {"İLKE ΟΔΟΣ Ж", "ilke οδος ж"};
    for (String[] step :
        new String[][] {{"dx_fake", kind("email", "en")}, {"dx_hmac", "`key`: `k`"}}) {
      assertThat(outcomes("varchar", step[0], step[1], values)).doesNotHaveDuplicates();
      assertThat(
              new HashSet<>(outcomes("varchar", step[0], step[1] + ", `ignoreCase`: true", values)))
          .hasSize(1);
      try (Bench bench = bench("varchar", step[0], step[1] + ", `ignoreCase`: true")) {
        assertThat(bench.chain.treatment(1).isOneToOne()).isFalse();
      }
    }
  }

  @Test
  void whatCannotWorkFailsTheConnect() {
    assertThat(refusal("varchar(19)", "dx_fake", kind("email", "en")))
        .contains("needs 20 characters to stay unique");
    assertThat(refusal("varchar(12)", "dx_fake", kind("username", "en")))
        .contains("needs 13 characters");
    assertThat(refusal("bigint", "dx_fake", kind("phone", "en"))).contains("dx_fake needs text");
    assertThat(refusal("varchar", "dx_fake", kind("emial", "en")))
        .contains("\"emial\" is not one of");
    assertThat(refusal("varchar", "dx_fake", kind("name", "fr"))).contains("[en, zh-CN]");
  }
}
