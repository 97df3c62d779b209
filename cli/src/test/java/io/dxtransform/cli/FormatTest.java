package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import io.dxtransform.cli.OutputColumn.Content;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class FormatTest {
  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "a", "张", "😀", "e\u0301", " ", "\n", "\r", "\t", "\033[2J", "\u009b", "\u202e", "\0",
            "\"", ",", "\\", "=", "|")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 300)
  void noFormatLetsAValueSteerTheTerminal(
      @ForAll("awkward") String text, @ForAll OutputFormat format) throws IOException {
    assertThat(print(format, text, Content.TEXT, text))
        .doesNotContain("\033", "\u009b", "\u202e", "\0");
  }

  @Property(seed = "1", tries = 300)
  void jsonLinesGiveBackTheExactText(@ForAll("awkward") String text) throws IOException {
    String line = print(OutputFormat.JSONL, "a", Content.TEXT, text);
    assertThat(line.lines()).hasSize(1);
    assertThat(JSON.parseObject(line).getString("a")).isEqualTo(text);
  }

  @Property(seed = "1", tries = 300)
  void aTablesLinesAreEquallyWide(@ForAll("awkward") String label, @ForAll("awkward") String text)
      throws IOException {
    List<String> lines =
        print(OutputFormat.TABLE, label, Content.NUMBER, text, null).lines().toList();
    assertThat(lines).hasSize(4);
    assertThat(lines.stream().map(TerminalText::width).distinct()).hasSize(1);
  }

  @Test
  void wideCharactersFillTwoCellsAndAccentsNone() {
    assertThat(List.of("张伟", "한", "ｱ", "Ａ", "😀", "e\u0301", "я").stream().map(TerminalText::width))
        .containsExactly(4, 2, 1, 2, 2, 1, 1);
  }

  @Test
  void csvDisarmsFormulasAndTellsNullFromEmpty() throws IOException {
    assertThat(
            print(
                OutputFormat.CSV,
                "=a",
                Content.TEXT,
                "=1+1",
                " @x",
                "-1",
                "a;=b",
                "\"\n",
                "",
                null))
        .isEqualTo("'=a\n'=1+1\n' @x\n'-1\n\"a;=b\"\n\"\"\"\n\"\n\"\"\n\n");
    assertThat(print(OutputFormat.CSV, "n", Content.NUMBER, "-1.5", "-1+A1"))
        .isEqualTo("n\n-1.5\n'-1+A1\n");
  }

  @Test
  void aLongTableIsPrintedBeforeItEndsAndCutsNothing() throws IOException {
    StringWriter out = new StringWriter();
    try (RowWriter writer =
        OutputFormat.TABLE.open(List.of(new OutputColumn("a", Content.TEXT)), out)) {
      for (int i = 0; i < 2000; i++) {
        writer.write(List.of("x"));
      }
      writer.write(List.of("longer than the column"));
      assertThat(out.toString().lines()).hasSize(2003).endsWith("longer than the column");
    }
  }

  private static String print(OutputFormat format, String label, Content content, String... values)
      throws IOException {
    StringWriter out = new StringWriter();
    try (RowWriter writer = format.open(List.of(new OutputColumn(label, content)), out)) {
      for (String value : values) {
        writer.write(Arrays.asList(value));
      }
    }
    return out.toString();
  }
}
