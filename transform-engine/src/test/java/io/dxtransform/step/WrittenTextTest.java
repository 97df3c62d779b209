package io.dxtransform.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.value.BadValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that a script writes to a json, inet or cidr column is taken as PostgreSQL takes it. */
class WrittenTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1 2",
        "01",
        "1.",
        "NaN",
        "{a:1}",
        "['a']",
        "[1,]",
        "[\"\\x\"]",
        "[\"\n\"]",
        "[1]//",
        "[tru]",
        "{\"a\":1]"
      })
  void lenientJsonIsNotJson(String text) {
    assertThat(StrictJson.isValid(text)).isFalse();
  }

  @Test
  void jsonMayHaveLongNumbersAndRepeatedKeys() {
    assertThat(StrictJson.isValid(" {\"a\": 1, \"a\": " + "9".repeat(5000) + "} ")).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "10.0.0.1/32, 10.0.0.1",
    "0:0:0:0:0:FFFF:102:304, ::ffff:1.2.3.4",
    "::102:304/100, ::1.2.3.4/100",
    "::0.0.0.1, ::1",
    "1:0:2:0:0:3:0:0, 1:0:2::3:0:0"
  })
  void anAddressIsSpelledAsTheServerSpellsIt(String written, String printed) {
    assertThat(NetworkText.canonical(written, false)).isEqualTo(printed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"10.0.0.1/8", "10.0.0.0/33", "::ffff:0.0.0.0/90", "10.0.0", "::1%1", "cafe"})
  void aMalformedNetworkIsABadValue(String text) {
    assertThatThrownBy(() -> NetworkText.canonical(text, true)).isInstanceOf(BadValue.class);
  }
}
