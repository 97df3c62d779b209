package io.dxtransform.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/**
 * Users store what keyed steps give, and join it with later extracts. So a line of the file is
 * never changed: if one fails, the code or a library has to give way.
 */
class StoredOutputsTest extends StepLaws {
  @ParameterizedTest
  @CsvFileSource(resources = "/stored-outputs.txt", delimiter = '|')
  void aKeyGivesWhatItAlwaysHas(
      String step, String parameter, String type, String format, String first, String digest)
      throws Exception {
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    try {
      // Turkish has its own capitals, and Samoa skipped 30 December 2011.
      Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Apia"));
      assertThat(pin(step, parameter, type, format)).isEqualTo(first + " | " + digest);
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  /** The first of 300 rows' results, and a digest of all. The format takes the row's id. */
  String pin(String step, String parameter, String type, String format) throws Exception {
    List<String> results = new ArrayList<>();
    try (Bench bench =
        bench(type, step, "`key`: `k`" + (parameter == null ? "" : ", " + parameter))) {
      List<String> values = numbered(format, 300);
      for (int id = 0; id < values.size(); id++) {
        results.add(bench.row(String.valueOf(id), values.get(id)).get("v"));
      }
    }
    return results.get(0)
        + " | "
        + DigestUtils.sha256Hex(String.join("\n", results)).substring(0, 12);
  }

  /** Each release of Java brings a newer Unicode, with more capitals. */
  @Test
  void ignoreCaseFoldsTheSameLettersOnEveryJava() throws Exception {
    StringBuilder all = new StringBuilder();
    IntStream.range(0, 0x20000).filter(c -> c < 0xd800 || c > 0xdfff).forEach(all::appendCodePoint);
    assertThat(
            outcomes(
                "varchar",
                "dx_hmac",
                "`key`: `k`, `ignoreCase`: true, `length`: 16",
                all.toString()))
        .containsExactly("8d35d2a14130db5e");
  }
}
