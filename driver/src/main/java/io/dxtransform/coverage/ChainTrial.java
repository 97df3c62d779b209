package io.dxtransform.coverage;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.ColumnTreatment;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.metrics.Counters;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.database.ColumnMapping;
import io.dxtransform.error.SqlState;
import io.dxtransform.plan.TableScan;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Source;
import io.dxtransform.value.BadValue;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Runs chains in the JVM on the first rows of their tables. It logs no dirty row. */
public final class ChainTrial {
  /** A view may compute all its rows before it gives the first. */
  public static final int TIMEOUT_SECONDS = 30;

  private final int rows;
  private final BiFunction<String, String, Remnant> remnants;

  /**
   * Tries each chain on so many rows, which may be none.
   *
   * @param remnants is asked about a raw value and what the steps made of it
   */
  public ChainTrial(int rows, BiFunction<String, String, Remnant> remnants) {
    this.rows = rows;
    this.remnants = remnants;
  }

  /** Returns what became of the values of each field that a step may write, and adds problems. */
  Map<Integer, SampledValues> run(Source source, SourceTable table, List<Problem> problems)
      throws SQLException {
    Map<Integer, SampledValues> samples = new HashMap<>();
    if (rows == 0 || !table.isProtected() || table.chain().isEmpty()) {
      return samples;
    }
    Map<Integer, String> failures = new TreeMap<>();
    try (RowAccounting counts = new RowAccounting(failures)) {
      read(source, table, counts, samples);
      failures.forEach(
          (step, cause) -> problems.add(dirty(table, counts.counters(table.chain(), step), cause)));
    } catch (SQLException e) {
      if (!source.connection().isValid(TIMEOUT_SECONDS)) {
        throw e;
      }
      problems.add(failure(table, e));
      if (!source.connection().getAutoCommit()) {
        source.connection().rollback();
      }
    }
    return samples;
  }

  private void read(
      Source source, SourceTable table, RowAccounting counts, Map<Integer, SampledValues> samples)
      throws SQLException {
    int[] changed = table.columns().stream().filter(table::changes).toArray();
    // Code can copy any column into the one that it writes, also a hidden column.
    BitSet byCode = new BitSet();
    for (int field : changed) {
      ColumnTreatment treatment = table.chain().treatment(field);
      byCode.set(field, !treatment.steps().isEmpty() && treatment.mayLeaveValue());
      samples.put(field, new SampledValues(table.fields().get(field).type(), treatment.steps()));
    }
    BitSet compared = new BitSet();
    for (int field = 0; table.isStored(field); field++) {
      compared.set(
          field, table.changes(field) && (samples.containsKey(field) || !byCode.isEmpty()));
    }
    TableScan scan =
        new TableScan(
            source.dialect(),
            table,
            table.columns(),
            compared,
            Collections.emptyList(),
            Collections.emptyMap());
    SessionScan inSession = SessionScan.of(scan, source.database());
    try (Statement statement = source.connection().createStatement()) {
      statement.setMaxRows(rows);
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      try (KeptRows kept =
          inSession.open(statement.executeQuery(query(source, scan)), counts.begin())) {
        while (kept.next()) {
          Map<Integer, String> raw = rawTexts(source, scan, kept, compared);
          samples.forEach(
              (field, sample) ->
                  compare(raw, field, kept.written(field), byCode.get(field), sample));
        }
      }
    }
  }

  /** The steps must see no row that {@code dx_where} hides, since no statement shows them one. */
  private static String query(Source source, TableScan scan) throws SQLException {
    StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    if (scan.precondition() != null) {
      where.add(scan.precondition());
    }
    if (scan.table().hasCondition()) {
      where.add(source.catalog().condition(scan.table()).sql());
    }
    return scan.select() + " " + SourceCondition.ALIAS + where;
  }

  private static Map<Integer, String> rawTexts(
      Source source, TableScan scan, KeptRows kept, BitSet fields) throws SQLException {
    Map<Integer, String> texts = new HashMap<>();
    for (int field : fields.stream().toArray()) {
      ColumnMapping mapping = source.database().values().mapping(scan.table().storedType(field));
      try {
        texts.put(field, text(mapping.reader.read(kept.real(), scan.position(field))));
      } catch (BadValue e) {
        // A value such as NaN has no text to compare.
      }
    }
    return texts;
  }

  private void compare(
      Map<Integer, String> row,
      int field,
      @Nullable Column written,
      boolean byCode,
      SampledValues sample) {
    String raw = row.getOrDefault(field, "");
    String shown = written == null ? raw : text(written);
    if (byCode
        && !shown.equals(raw)
        && remnants.apply(String.join("\n", row.values()), shown) == Remnant.PERSONAL_DATA) {
      sample.add(false, Remnant.PERSONAL_DATA);
    } else if (!raw.isEmpty()) {
      sample.add(raw.equals(shown), remnants.apply(raw, shown));
    }
  }

  private static String text(Column value) {
    return StringUtils.stripEnd(StringUtils.defaultString(value.asString()), " ");
  }

  private static Problem dirty(SourceTable table, Counters step, String cause) {
    return new Problem(
        step.getRowsDirty() * 2 > step.getRowsIn(),
        String.format(
            Locale.ROOT,
            "%s: %s made %,d of %,d sampled rows dirty, so results lack them: %s",
            table.name(),
            step.getName(),
            step.getRowsDirty(),
            step.getRowsIn(),
            StringUtils.appendIfMissing(cause, ".")));
  }

  private static Problem failure(SourceTable table, SQLException e) {
    // Only our own message is sure to quote no value.
    return SqlState.STEP_FAILED.isStateOf(e)
            && e.getClass() == SQLException.class
            && e.getErrorCode() == 0
        ? new Problem(true, String.valueOf(e.getMessage()))
        : new Problem(
            false,
            String.format(
                "%s cannot be read (SQLState %s), so its steps were not tried.",
                table.name(), e.getSQLState()));
  }
}
