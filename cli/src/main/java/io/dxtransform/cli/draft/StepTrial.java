package io.dxtransform.cli.draft;

import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.catalog.Relation;
import io.dxtransform.chain.Chain;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.Run;
import io.dxtransform.cli.scan.Remnants;
import io.dxtransform.cli.scan.SampleReader;
import io.dxtransform.coverage.Remnant;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.source.Source;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Tries steps for one column on the first rows of one table, and says what they would break. */
final class StepTrial {
  private final Source source;
  private final Relation relation;
  private final String column;
  private final int field;
  private final List<Set<String>> uniqueKeys;
  private final List<String> checks;
  private final List<Column[]> rows = new ArrayList<>();

  /** The columns that the constraints name, and those that a step may read. */
  private final Set<String> involved = new LinkedHashSet<>();

  StepTrial(
      Source source,
      Relation relation,
      String column,
      List<Set<String>> uniqueKeys,
      List<String> checks) {
    this.source = source;
    this.relation = relation;
    this.column = column;
    this.uniqueKeys = uniqueKeys;
    this.checks = checks;
    field = Schema.position(relation, column);
    List<String> names = Schema.columns(relation);
    involved.add(column);
    uniqueKeys.forEach(involved::addAll);
    checks.forEach(check -> involved.addAll(Schema.namedIn(relation, check)));
    relation.table().primaryKey().forEach(key -> involved.add(names.get(key)));
    involved.retainAll(names);
  }

  /** Reads the sample. A table that cannot be read has an empty one. */
  void read(SampleReader first) throws SQLException {
    List<Field> fields = relation.table().fields();
    int[] wanted = involved.stream().mapToInt(name -> Schema.position(relation, name)).toArray();
    first.read(
        relation,
        wanted,
        result -> {
          Column[] row = new Column[fields.size()];
          Arrays.fill(row, new StringColumn());
          for (int i = 0; i < wanted.length; i++) {
            row[wanted[i]] = cell(result, i + 1, fields.get(wanted[i]));
          }
          rows.add(row);
        });
  }

  private Column cell(ResultSet result, int position, Field of) throws SQLException {
    try {
      // A step for bytes does not look at them, and a thousand photos would fill the heap.
      Column value = source.database().values().mapping(of.type()).reader.read(result, position);
      return value.getRawData() instanceof byte[]
          ? new BytesColumn(DigestUtils.sha256(value.asBytes()))
          : value;
    } catch (RuntimeException e) {
      // One such as a zero date, which no step can hold.
      return ColumnCoercer.nullOf(of.type().kind());
    }
  }

  /** The column's sampled values, without NULLs. */
  List<String> values() {
    return rows.stream()
        .map(row -> text(row[field]))
        .filter(value -> !value.isEmpty())
        .collect(Collectors.toList());
  }

  /**
   * The worst that these steps would do; null if they work.
   *
   * @param steps the steps of each of the table's columns that has some so far
   */
  @Nullable Fault fault(Map<String, List<DraftStep>> steps) throws SQLException {
    List<Column[]> after = transform(steps);
    List<DraftStep> own = Objects.requireNonNull(steps.get(column));
    if (after == null || !covers(own.get(0), after)) {
      return Fault.DOES_NOT_COVER;
    } else if (!keepsKeys(own.get(0), after)) {
      return Fault.UNIQUE;
    } else if (!relation.table().fields().get(field).nullable() && own.get(0).isNull()) {
      return Fault.NOT_NULL;
    }
    for (String check : checks) {
      if (!new CheckProbe(source, relation, check).holdsFor(after)) {
        return Fault.CHECK;
      }
    }
    return null;
  }

  /** Null if the steps do not suit the columns, or make a row dirty. */
  private @Nullable List<Column[]> transform(Map<String, List<DraftStep>> steps)
      throws SQLException {
    Chain chain = bind(steps);
    if (chain == null) {
      return null;
    }
    BitSet all = new BitSet();
    all.set(0, chain.fields().size());
    List<Column[]> after = new ArrayList<>();
    try (RowAccounting counts = new RowAccounting(new HashMap<>());
        Run run = chain.select(all).start(counts.begin(), input -> rows.get(after.size())[input])) {
      for (Column[] raw : rows) {
        if (!run.accept()) {
          return null;
        }
        Column[] row = new Column[raw.length];
        Arrays.setAll(row, each -> ObjectUtils.defaultIfNull(run.written(each), raw[each]));
        after.add(row);
      }
    }
    return after;
  }

  private @Nullable Chain bind(Map<String, List<DraftStep>> steps) {
    StringJoiner json = new StringJoiner(",", "{\"tables\": {\"*\": {\"transformer\": [", "]}}}");
    for (String name : involved) {
      steps
          .getOrDefault(name, Collections.emptyList())
          .forEach(step -> json.add(step.on(name).replace('"' + DraftStep.KEY, "\"trial")));
    }
    try {
      Rules rules = RulesFile.of("draft", json.toString()).resolve(Collections.emptyMap(), "");
      Table table = relation.table();
      return rules.bind(table, Collections.singletonMap(rules.tables().get(0), table));
    } catch (SQLException e) {
      return null;
    }
  }

  private boolean covers(DraftStep step, List<Column[]> after) {
    if (step.name.equals("dx_const")) {
      return true;
    }
    int compared = 0;
    int unchanged = 0;
    for (int row = 0; row < rows.size(); row++) {
      String raw = text(rows.get(row)[field]);
      String shown = text(after.get(row)[field]);
      if (Remnants.of(raw, shown) == Remnant.PERSONAL_DATA) {
        return false;
      }
      compared += raw.isEmpty() ? 0 : 1;
      unchanged += !raw.isEmpty() && raw.equals(shown) ? 1 : 0;
    }
    // Rounding does nothing to values that are round already.
    return !step.name.matches("dx_bucket|dx_date_trunc") || unchanged * 2 <= compared;
  }

  private boolean keepsKeys(DraftStep step, List<Column[]> after) {
    if (step.name.equals("dx_fpe") && !uniqueKeys.isEmpty() && starred(after) > starred(rows)) {
      // It covers what it cannot encipher, and two such values may meet in rows beyond the sample.
      return false;
    }
    return uniqueKeys.stream().allMatch(key -> duplicates(after, key) <= duplicates(rows, key));
  }

  private long starred(List<Column[]> sample) {
    return sample.stream().filter(row -> text(row[field]).contains("*")).count();
  }

  private long duplicates(List<Column[]> sample, Set<String> key) {
    int[] fields =
        key.stream()
            .mapToInt(name -> Schema.position(relation, name))
            .filter(at -> at >= 0)
            .toArray();
    Set<List<String>> seen = new HashSet<>();
    return sample.stream()
        .filter(row -> Arrays.stream(fields).allMatch(at -> row[at].getRawData() != null))
        .filter(
            row ->
                !seen.add(
                    Arrays.stream(fields)
                        .mapToObj(at -> text(row[at]))
                        .collect(Collectors.toList())))
        .count();
  }

  private static String text(Column value) {
    return StringUtils.stripEnd(StringUtils.defaultString(value.asString()), " ");
  }
}
