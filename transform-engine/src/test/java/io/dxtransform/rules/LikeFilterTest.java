package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikeFilterTest {
  @TempDir Path folder;

  private Bench like(String pattern) throws Exception {
    String paras = "`column`: `v`, `paras`: [`like`, `" + pattern.replace("\\", "\\\\") + "`]";
    return new Bench(folder, "id bigint, v varchar(9)", steps(step("dx_filter", paras)));
  }

  @ParameterizedTest
  @CsvSource({
    "del%, del.*",
    "%b%, .*b.*",
    "%@a.te_t, .*@a\\.te.t",
    "(?i)%x, (?i).*x",
    "a\\\\%, a\\\\.*"
  })
  void aPatternOfSqlsFailsTheConnectAndShowsWhatWasMeant(String pattern, String meant) {
    assertThatThrownBy(() -> like(pattern)).hasMessageContaining("write \"" + meant + "\"");
  }

  @ParameterizedTest
  @CsvSource({"5[%], 5%", "5\\%, 5%", "[%]5, %5", "a%b, a%b"})
  void aPercentSignCanBeMatched(String pattern, String value) throws Exception {
    try (Bench bench = like(pattern)) {
      assertThat(bench.outcome(value)).isEqualTo("filtered");
    }
  }
}
