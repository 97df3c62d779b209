package io.dxtransform.step.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.Option;
import io.dxtransform.value.BadValue;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the index, the paths and the editor equal to Jackson, Jayway and a plain recursion. */
class JsonEditingTest {
  private static final String[] SCALARS = {
    "1.10",
    "-0",
    "1E+400",
    "0e-1",
    "true",
    "false",
    "null",
    "\"\"",
    "\"a,]}\"",
    "\"\\\"\\u00e9\\\\\"",
    "\"😀\""
  };

  private final Random random = new Random(1);
  private int counter;

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** A plain document has no key twice, and a different number at each leaf. */
  private String document(int depth, boolean plain) {
    int shape = depth == 0 ? 0 : random.nextInt(plain && depth == 4 ? 1 : 0, 3);
    if (shape == 0) {
      return plain ? String.valueOf(counter++) : pick(SCALARS);
    }
    StringJoiner members = new StringJoiner(",", shape == 1 ? "[" : "{", shape == 1 ? "]" : "}");
    for (int i = random.nextInt(4); i > 0; i--) {
      String key = plain ? "abc".substring(i - 1, i) : pick("a", "b", "\\u0061");
      String space = pick("", " ", "\n\t");
      members.add(
          space
              + (shape == 1 ? "" : "\"" + key + "\"" + space + ":")
              + document(depth - 1, plain)
              + space);
    }
    return members.toString();
  }

  private static boolean jacksonTakes(String text) {
    try (JsonParser parser = new JsonFactory().createParser(text)) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (IOException e) {
      return false;
    }
  }

  @Test
  void theIndexTakesExactlyWhatJacksonTakes() {
    for (int i = 0; i < 8000; i++) {
      StringBuilder text = new StringBuilder(document(3, false));
      int at = random.nextInt(text.length());
      text.replace(
          at,
          at + random.nextInt(2),
          pick(
              "", "", ",", ":", "\"", "\\", "]", "}", "[", "{", "0", "-", ".", "e", "u", "\n",
              "\0"));
      Throwable thrown = catchThrowable(() -> new JsonIndex(text.toString()));
      assertThat(thrown == null).as("%s", text).isEqualTo(jacksonTakes(text.toString()));
      assertThat(thrown == null || thrown instanceof BadValue).as("%s", text).isTrue();
    }
  }

  @Test
  void pathsFindWhatJaywaysDo() {
    Configuration lenient =
        Configuration.defaultConfiguration()
            .addOptions(Option.ALWAYS_RETURN_LIST, Option.SUPPRESS_EXCEPTIONS);
    for (int i = 0; i < 5000; i++) {
      String text = document(4, true);
      // Jayway's deep scan misses matches unless it is the last segment, and names a member.
      StringBuilder path = new StringBuilder("$");
      for (int more = random.nextInt(3); more > 0; more--) {
        path.append(pick(".a", "['b']", "[*]", ".*", "[0]", "[-1]", "[1:3]", "[0,2]"));
      }
      path.append(pick(".c", "..a", "[1]", ".*"));
      JsonIndex json = new JsonIndex(text);
      List<Object> expected = JsonPath.using(lenient).parse(text).read(path.toString());
      assertThat(
              JsonPathQuery.parse(path.toString()).find(json, 0).stream()
                  .filter(json::isNumber)
                  .mapToObj(json::text))
          .as("%s in %s", path, text)
          .containsExactlyInAnyOrderElementsOf(
              expected.stream().filter(Integer.class::isInstance).map(String::valueOf).toList());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "$[?(@.t == 'x')].v # 1",
        "$[?@.t!=\"x\"].v # 2 3 4",
        "$[?(@.n >= 1.5 && !(@.t == null) || @.u)].v # 2 4",
        "$[?(@.n < 2 && @.n > 1)].v # 1",
        "$[?(@.u == true)]['v', 'it\\'s'] # 4 5",
        "$..[?(@ == 5)] # 5",
        "$[-2:].v # 3 4",
        "$[:1].v # 1",
        "$.v # ``",
        "$..@id # 6 7"
      })
  void aPathFindsWhatTheStandardSays(String path, String found) {
    JsonIndex json =
        new JsonIndex(
            """
            [{"t": "x", "v": 1, "n": 1.25}, {"t": "y", "v": 2, "n": 1e99999999999}, {"t": null, "v": 3, "n": 9},
             {"u": true, "v": 4, "it's": 5, "@id": 6, "@i\\u0064": 7}]""");
    assertThat(
            JsonPathQuery.parse(path).find(json, 0).stream()
                .mapToObj(json::text)
                .collect(Collectors.joining(" ")))
        .isEqualTo(found);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ssn",
        "$ssn",
        "$.",
        "$..",
        "$...a",
        "$.a b",
        "$.a ",
        "$.a,b",
        "$.a*",
        "$.a/b",
        "$[a]",
        "$['a'",
        "$['a]",
        "$[]",
        "$.a.length()",
        "$[1:1]",
        "$[0:9:2]",
        "$[?(@.a = 1)]",
        "$[?(@.a =~ /x/)]",
        "$[?(@.a == b)]",
        "$['\\x']",
        "$.'a'"
      })
  void aPathThatIsNotUnderstoodIsRefused(String path) {
    assertThatThrownBy(() -> JsonPathQuery.parse(path))
        .isExactlyInstanceOf(IllegalArgumentException.class);
  }

  /** The value without spaces between its tokens, and without what is not kept. */
  private static String expected(JsonIndex json, int node, BitSet kept, boolean whole) {
    if (!json.isContainer(node)) {
      return json.text.substring(json.start(node), json.end(node));
    }
    StringJoiner members =
        new StringJoiner(",", json.isArray(node) ? "[" : "{", json.isArray(node) ? "]" : "}");
    whole |= kept.get(node);
    for (int child = node + 1; child < json.after(node); child = json.after(child)) {
      if (whole || !kept.get(child, json.after(child)).isEmpty()) {
        String key = json.text.substring(json.memberStart(child), json.start(child));
        members.add(key.replaceAll("\\s", "") + expected(json, child, kept, whole));
      }
    }
    return members.toString();
  }

  @Test
  void keepingLeavesTheKeptValuesAsTheyWereWritten() {
    for (int i = 0; i < 5000; i++) {
      JsonIndex json = new JsonIndex("[" + document(4, false) + ", " + document(4, false) + "]");
      BitSet kept = new BitSet();
      random.ints(random.nextInt(5), 0, json.size()).forEach(kept::set);
      JsonEditor editor = new JsonEditor(json);
      editor.keepOnly(kept);
      assertThat(editor.finish().replaceAll("\\s", ""))
          .as(json.text)
          .isEqualTo(expected(json, 0, kept, false));
    }
  }

  @Test
  void replacingTouchesNothingElse() {
    for (int i = 0; i < 2000; i++) {
      JsonIndex json = new JsonIndex(" " + document(4, false) + "\n");
      JsonEditor editor = new JsonEditor(json);
      for (int node = 0; node < json.size(); node++) {
        if (json.isBoolean(node)) {
          editor.replaceByString(node, "\u001f\"");
        }
      }
      assertThat(editor.finish())
          .isEqualTo(json.text.replace("true", "false").replace("false", "\"\\u001f\\\"\""));
    }
  }
}
