package io.dxtransform.cli;

import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONWriter.Feature;
import io.dxtransform.cli.CoverageReport.Audience;
import io.dxtransform.cli.CoverageReport.Entry;
import io.dxtransform.coverage.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes a coverage report as one JSON object. */
final class JsonReport {
  private JsonReport() {}

  static void write(CoverageReport report, Writer out) throws IOException {
    JSONObject json = new JSONObject();
    json.put(
        "audiences",
        report.audiences.stream().map(JsonReport::audience).collect(Collectors.toList()));
    json.put(
        "columns",
        report.entries().stream().map(entry -> column(entry, report)).collect(Collectors.toList()));
    json.put("warnings", report.warnings());
    json.put("errors", report.errors());
    String text =
        json.toString(Feature.PrettyFormat, Feature.WriteMapNullValue, Feature.LargeObject);
    out.write(TerminalText.visibleLines(text) + "\n");
  }

  private static JSONObject audience(Audience audience) {
    JSONObject json = new JSONObject();
    json.put("name", audience.label);
    json.put("roles", audience.roles);
    json.put("cannotConnect", audience.refusal);
    json.put("protectedTables", audience.tables);
    json.put("views", audience.views);
    json.put("routines", audience.routines);
    return json;
  }

  private static JSONObject column(Entry entry, CoverageReport report) {
    JSONObject json = new JSONObject();
    json.put("source", entry.source.isEmpty() ? null : entry.source);
    json.put("schema", entry.name.table.schema());
    json.put("table", entry.name.table.name());
    json.put("kind", entry.kind());
    json.put("column", entry.name.column);
    json.put("looksLike", entry.finding == null ? null : entry.looksLike());
    List<JSONObject> verdicts = new ArrayList<>();
    for (Audience audience : report.audiences) {
      Verdict verdict = entry.verdict(audience);
      JSONObject gets = new JSONObject();
      gets.put("audience", audience.label);
      gets.put("access", verdict.access.name().toLowerCase(Locale.ROOT));
      gets.put("steps", verdict.steps);
      gets.put("detail", verdict.detail.isEmpty() ? null : verdict.detail);
      verdicts.add(gets);
    }
    json.put("verdicts", verdicts);
    return json;
  }
}
