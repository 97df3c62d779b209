package io.dxtransform.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays what DataX's own transformers did at commit 60ea07b, with every zone at UTC. */
class RecordedDataxTest {
  private final TimeZone zone = TimeZone.getDefault();

  @TempDir Path folder;

  @BeforeEach
  void useUtc() {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(zone);
  }

  static List<String> recording() throws Exception {
    return Files.readAllLines(
        Path.of(RecordedDataxTest.class.getResource("/datax-recorded.jsonl").toURI()));
  }

  @ParameterizedTest(name = "line {index}")
  @MethodSource("recording")
  void aBuiltInStepDoesWhatDataxDid(String line) throws Exception {
    JSONObject recorded = JSON.parseObject(line);
    String parameter = "`columnIndex`: 1, `paras`: " + recorded.getJSONArray("paras");
    String rules = Bench.steps(Bench.step(recorded.getString("name"), parameter));
    try (Bench bench = new Bench(folder, "id bigint, v " + recorded.getString("type"), rules)) {
      for (JSONObject row : recorded.getList("rows", JSONObject.class)) {
        String kept = row.getString(row.containsKey("out") ? "out" : "in");
        String fate = row.getString("fate");
        assertThat(bench.outcome(row.getString("in")))
            .as("%s on %s", parameter, row)
            .isEqualTo(fate.equals("kept") ? kept : fate);
      }
    }
  }
}
