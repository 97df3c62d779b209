package io.dxtransform.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.dxtransform.step.builtin.BuiltInSteps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the published JSON Schema true to the parser. */
class JsonSchemaTest {
  private static final Path FILE = Path.of("../conf/rules.schema.json");

  @TempDir Path folder;
  private JSONObject tree;
  private Schema schema;

  @BeforeEach
  void readTheSchema() throws IOException {
    tree = JSON.parseObject(Files.readString(FILE));
    schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(Files.readString(FILE));
  }

  static Stream<String> objects() {
    return Stream.of(
            List.of("", "table", "source", "step", "errorLimit", "speed", "dirtyLog", "column"),
            List.of("role", "audit"),
            BuiltInSteps.NAMES)
        .flatMap(List::stream);
  }

  @ParameterizedTest
  @MethodSource("objects")
  void theSchemaAndTheParserTakeTheSameKeys(String object) {
    String json =
        switch (object) {
          case "" -> "{`tables`: {}, `odd`: 1}";
          case "table" -> "{`tables`: {`t`: {`transformer`: [], `odd`: 1}}}";
          case "source" -> Bench.with("`sources`: {`s`: {`url`: `u`, `odd`: 1}},");
          case "role" -> Bench.with("`roles`: {`r`: {`odd`: 1}},");
          case "step" -> Bench.steps("{`name`: `plugin`, `odd`: 1}");
          default ->
              object.startsWith("dx_")
                  ? Bench.steps(Bench.step(object, "`odd`: 1"))
                  : Bench.with("`" + object + "`: {`odd`: 1},");
        };
    String rules = json.replace('`', '"');
    String keys = StringUtils.substringBetween(refusal(rules), "The keys here are [", "]");
    JSONObject definition =
        object.isEmpty() ? tree : tree.getJSONObject("definitions").getJSONObject(object);
    assertThat(definition.getJSONObject("properties").keySet())
        .containsExactlyInAnyOrder(keys.split(", "));
    assertThat(schema.validate(rules, InputFormat.JSON).toString()).contains("odd");
  }

  private String refusal(String rules) {
    return catchThrowableOfType(
            SQLException.class, () -> Bench.open(folder, rules).resolve(Map.of(), "bi"))
        .getMessage();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{`name`: `dx_masks`, `parameter`: {}}",
        "{`parameter`: {}}",
        "{`name`: `dx_pad`, `parameter`: {`column`: `a`, `paras`: [`l`, 3]}}",
        "{`name`: `dx_hmac`, `parameter`: {`column`: `a`}}",
        "{`name`: `dx_hide`, `parameter`: {`columnIndex`: -1}}",
        "{`name`: `dx_groovy`, `parameter`: {`code`: `record`, `reads`: `a`}}"
      })
  void bothRejectAMalformedStep(String step) {
    assertThat(refusal(Bench.steps(step))).contains("transformer[0]");
    assertThat(schema.validate(Bench.steps(step), InputFormat.JSON)).isNotEmpty();
  }

  @Test
  void theSchemaPassesEveryExampleInTheManual() throws IOException {
    for (MatchResult block : Manual.blocks("json")) {
      String rules = Manual.isSteps(block) ? Bench.steps(block.group(1)) : block.group(1);
      if (!rules.contains("\"job\"")) {
        assertThat(schema.validate(rules, InputFormat.JSON)).as(rules).isEmpty();
      }
    }
  }
}
