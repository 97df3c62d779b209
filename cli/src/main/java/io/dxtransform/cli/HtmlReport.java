package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.cli.CoverageReport.Audience;
import io.dxtransform.cli.CoverageReport.Entry;
import io.dxtransform.coverage.Access;
import io.dxtransform.coverage.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Writes a coverage report as one page that needs no other file, and reads well without its script.
 * Names come from the database, so they stand only in text and never in an attribute.
 */
final class HtmlReport {
  private static final Comparator<Entry> RISKIEST_FIRST =
      Comparator.comparing(Entry::isExposed)
          .thenComparing(Entry::audiencesThatMayGetItRaw)
          .thenComparing(entry -> entry.finding != null)
          .reversed();

  private final CoverageReport report;
  private final Writer out;

  private HtmlReport(CoverageReport report, Writer out) {
    this.report = report;
    this.out = out;
  }

  static void write(CoverageReport report, Writer out) throws IOException {
    new HtmlReport(report, out).page();
  }

  private void page() throws IOException {
    String style = resource("report.css");
    String script = resource("report.js");
    out.write("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n");
    // Even markup that escaped could neither run nor fetch anything.
    out.write(
        String.format(
            "<meta http-equiv=\"Content-Security-Policy\""
                + " content=\"default-src 'none'; style-src %s; script-src %s\">\n",
            hash(style), hash(script)));
    out.write("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    out.write("<title>Who sees what</title>\n<style>" + style + "</style>\n</head>\n<body>\n");
    element("h1", "", "Who sees what");
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    element("p", "", report.summary() + " Made by dxtransform check at " + now + ".");
    for (String error : report.errors()) {
      element("p", "error", "Error: " + error);
    }
    for (String warning : report.warnings()) {
      element("p", "warning", "Warning: " + warning);
    }
    out.write(resource("report.html"));
    matrix();
    for (Map.Entry<String, List<String>> section : report.sections().entrySet()) {
      element("h2", "", section.getKey());
      for (String line : section.getValue()) {
        element("div", "line", line);
      }
    }
    out.write("<script>" + script + "</script>\n</body>\n</html>\n");
  }

  private void matrix() throws IOException {
    out.write("<table>\n<thead><tr><th>Table</th><th>Column</th><th>Looks like</th>");
    for (Audience audience : report.audiences) {
      element("th", "", audience.label);
    }
    out.write("</tr></thead>\n<tbody>\n");
    List<Entry> entries = report.entries();
    entries.sort(RISKIEST_FIRST);
    for (Entry entry : entries) {
      out.write(entry.isExposed() ? "<tr class=\"exposed\">" : "<tr>");
      element("td", entry.kind(), entry.table());
      element("th", "", entry.name.column);
      element("td", entry.finding == null ? "" : "sensitive", entry.looksLike());
      for (Audience audience : report.audiences) {
        Verdict verdict = entry.verdict(audience);
        element("td", styleOf(verdict.access), verdict.toString());
      }
      out.write("</tr>\n");
    }
    out.write("</tbody>\n</table>\n");
  }

  private static String styleOf(Access access) {
    return access.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private void element(String tag, String style, String text) throws IOException {
    String escaped =
        StringUtils.replaceEach(
            TerminalText.visible(text),
            new String[] {"&", "<", ">"},
            new String[] {"&amp;", "&lt;", "&gt;"});
    String attribute = style.isEmpty() ? "" : " class=\"" + style + '"';
    out.write("<" + tag + attribute + ">" + escaped + "</" + tag + ">");
  }

  private static String hash(String text) {
    return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(text)) + "'";
  }

  /** A browser hashes text with plain line ends, whatever a checkout made of them. */
  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name));
        Scanner all = new Scanner(in, UTF_8.name()).useDelimiter("\\A")) {
      return all.next().replace("\r\n", "\n");
    }
  }
}
