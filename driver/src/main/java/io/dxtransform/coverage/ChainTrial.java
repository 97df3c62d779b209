package io.dxtransform.coverage;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.metrics.Counters;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.error.SqlState;
import io.dxtransform.plan.TableScan;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Source;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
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
import java.util.function.BiPredicate;
import org.apache.commons.lang3.StringUtils;

/** Runs chains in the JVM on the first rows of their tables. It logs no dirty row. */
public final class ChainTrial {
  /** A view may compute all its rows before it gives the first. */
  public static final int TIMEOUT_SECONDS = 30;

  private final int rows;
  private final BiPredicate<String, String> keepsSensitiveText;

  /**
   * Tries each chain on so many rows, which may be none.
   *
   * @param keepsSensitiveText is asked about a raw value and what the steps made of it
   */
  public ChainTrial(int rows, BiPredicate<String, String> keepsSensitiveText) {
    this.rows = rows;
    this.keepsSensitiveText = keepsSensitiveText;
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
    BitSet compared = new BitSet();
    table.columns().stream()
        .filter(field -> table.isStored(field) && table.changes(field))
        .forEach(compared::set);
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
          for (int field : compared.stream().toArray()) {
            compare(
                source,
                scan,
                kept,
                field,
                samples.computeIfAbsent(field, f -> new SampledValues()));
          }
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

  private void compare(
      Source source, TableScan scan, KeptRows kept, int field, SampledValues sample)
      throws SQLException {
    FieldType type = scan.table().storedType(field);
    Column written = kept.written(field);
    String raw;
    String shown;
    try {
      raw =
          text(
              source
                  .database()
                  .values()
                  .mapping(type)
                  .reader
                  .read(kept.real(), scan.position(field)));
      shown = written == null ? raw : text(written);
    } catch (BadValue e) {
      // A value such as NaN has no text to compare.
      return;
    }
    if (!raw.isEmpty()) {
      boolean isText = type.kind() == Kind.STRING || type.kind() == Kind.OTHER;
      sample.add(isText, raw.equals(shown), keepsSensitiveText.test(raw, shown));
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
