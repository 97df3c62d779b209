package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
  private static final List<String> HOSTILE =
      List.of(
          "<script>document.title='run'</script>",
          "\"><img src=x onerror=document.title='run'>",
          "</td></table><!--",
          "&lt;b&gt; %s ${x} 客户");

  private static Path page;

  @BeforeAll
  static void writePage(@TempDir Path folder) throws IOException, SQLException {
    try (ScratchDatabase db = new ScratchDatabase(folder)) {
      db.execute("create table t (email text, id int, phone text, ssn text, \"a\u202eb\" int)");
      for (String name : HOSTILE) {
        String quoted = '"' + name.replace("\"", "\"\"") + '"';
        db.execute("create table " + quoted + " (" + quoted + " text) as select 'x'");
      }
      db.rules(
          """
          {"roles": {"<i>hr": {}}, "tables": {
            "*<*": {"transformer": [{"name": "dx_replace", "parameter": {"column": "*", "paras": [5, 1, "*"]}}]},
            "t": {"transformer": [
              {"name": "dx_mask", "parameter": {"column": "email"}},
              {"name": "dx_mask", "parameter": {"column": "phone"}, "except": ["<i>hr"]}]}}}
          """);
      Invocation check = db.run("check", "--format=html");
      check.assertFailed(6, "dirty");
      page = Files.writeString(folder.resolve("report.html"), check.out());
    }
  }

  @Test
  void namesAreEscaped() throws IOException {
    assertThat(Files.readString(page))
        .containsOnlyOnce("<script>")
        .contains("&lt;script&gt;", "&amp;lt;b", "a\\u202eb")
        .doesNotContain("<img", "<i>", "<!--");
  }

  @Test
  void chromiumShowsNamesAsTextAndSearchesThem() throws IOException, InterruptedException {
    Browser browser = new Browser();
    try {
      browser.open(page);
      assertThat(browser.evaluate("document.title")).isEqualTo("Who sees what");
      assertThat(browser.evaluate("document.querySelectorAll('img, i, b').length")).isEqualTo(0);
      assertThat(browser.evaluate("performance.getEntriesByType('resource').length")).isEqualTo(0);
      assertThat(browser.evaluate("getComputedStyle(document.querySelector('td.raw')).color"))
          .isEqualTo("rgb(255, 255, 255)");
      assertThat(shownColumns(browser)).hasSize(9).startsWith("ssn", "phone").containsAll(HOSTILE);

      browser.click("#only-sensitive");
      assertThat(shownColumns(browser)).containsExactly("ssn", "phone", "email");
      browser.click("#only-raw");
      assertThat(shownColumns(browser)).containsExactly("ssn", "phone");
      browser.type("#search", "T.PH dx_mask");
      assertThat(shownColumns(browser)).containsExactly("phone");
      assertThat(browser.evaluate("document.querySelector('#count').textContent"))
          .isEqualTo("1 of 9 columns");

      browser.open(page);
      browser.type("#search", "<img src=x");
      assertThat(shownColumns(browser)).containsExactly(HOSTILE.get(1));
    } finally {
      browser.quit();
    }
  }

  private static List<String> shownColumns(Browser browser)
      throws IOException, InterruptedException {
    Object names =
        browser.evaluate(
            "[...document.querySelectorAll('tbody th')]"
                + ".filter(cell => cell.offsetHeight > 0).map(cell => cell.textContent)");
    return ((List<?>) names).stream().map(String::valueOf).toList();
  }
}
