package io.dxtransform.coverage;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.chain.ColumnTreatment.Exposure;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.coverage.ViewLineage.Lineage;
import io.dxtransform.error.SqlState;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What one session gets of each column of its source's tables and views. */
public final class SourceCoverage {
  private final SourceSession session;
  private final Source source;
  private final ChainTrial trial;
  private final Map<Name, SourceTable> tables = new HashMap<>();
  private final Map<Name, List<ColumnCoverage>> judged = new HashMap<>();
  private final Set<String> userFunctions = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<Name> refused = new HashSet<>();
  private final List<ColumnCoverage> columns = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  /**
   * Judges the relations of the schemas that the filter accepts, and those that their views read.
   */
  public SourceCoverage(SourceSession session, Predicate<String> schemas, ChainTrial trial)
      throws SQLException {
    this.session = session;
    this.source = session.source();
    this.trial = trial;
    List<Name> names = new ArrayList<>(source.catalog().raw().names());
    source.catalog().describe(names).forEach(table -> tables.put(table.name(), table));
    source.catalog().raw().functions().forEach(function -> userFunctions.add(function.name()));
    names.removeIf(name -> !schemas.test(name.schema()));
    names.sort(Comparator.comparing(Name::schema).thenComparing(Name::name));
    for (Name name : names) {
      columns.addAll(columnsOf(name));
    }
    List<SourceTable> readable = new ArrayList<>(tables.values());
    readable.removeIf(table -> refused.contains(table.name()));
    problems.addAll(new ForeignKeyCheck(source.connection().getMetaData(), readable).run(names));
  }

  /** By schema, table and position. */
  public List<ColumnCoverage> columns() {
    return columns;
  }

  public List<Problem> problems() {
    return problems;
  }

  private List<ColumnCoverage> columnsOf(Name name) throws SQLException {
    SourceTable table = tables.get(name);
    if (table != null && !judged.containsKey(name)) {
      // A view that leads back to itself finds no column the second time.
      judged.put(name, Collections.emptyList());
      judged.put(name, judge(table));
    }
    return judged.getOrDefault(name, Collections.emptyList());
  }

  private List<ColumnCoverage> judge(SourceTable table) throws SQLException {
    Verdict refusal = refusal(table);
    boolean expanded =
        table.relation().nature() == Relation.Nature.VIEW && !source.catalog().allows(table.name());
    ViewLineage view = expanded && refusal == null ? lineage(table) : null;
    // An expanded view's own steps run on transformed rows, which a trial does not have.
    Map<Integer, SampledValues> samples =
        expanded || refusal != null ? Collections.emptyMap() : trial.run(source, table, problems);
    List<ColumnCoverage> all = new ArrayList<>();
    for (int field = 0; field < table.fields().size(); field++) {
      QualifiedColumn name = new QualifiedColumn(table.name(), table.fields().get(field).name());
      SampledValues sample = samples.getOrDefault(field, new SampledValues());
      Set<QualifiedColumn> origins = new LinkedHashSet<>();
      if (!expanded) {
        origins.add(name);
      }
      Verdict verdict;
      if (refusal != null) {
        verdict = refusal;
      } else if (!table.isStored(field)) {
        verdict = Verdict.ofAdded(table.chain().treatment(field));
      } else {
        verdict = expanded ? beforeOwnSteps(view, field, origins) : Verdict.RAW;
        if (table.isProtected() && verdict.access != Access.REFUSED) {
          verdict = verdict.then(table.chain().treatment(field), sample);
        }
      }
      boolean isReplaced =
          table.isProtected() && table.chain().treatment(field).exposure() != Exposure.RAW;
      all.add(
          new ColumnCoverage(name, isView(table.relation()), verdict, sample, isReplaced, origins));
    }
    if (refusal == null) {
      table.computable().forEach((field, inputs) -> regenerate(all, field, inputs));
    }
    return all;
  }

  private static boolean isView(Relation relation) {
    return relation.nature() == Relation.Nature.VIEW
        || relation.nature() == Relation.Nature.SNAPSHOT
        || relation.nature() == Relation.Nature.OPAQUE_VIEW;
  }

  /** Asks the guard, so that the report cannot disagree with a statement. */
  private @Nullable Verdict refusal(SourceTable table) throws SQLException {
    try {
      session.reaches(table.name());
      return null;
    } catch (SQLException e) {
      if (!SqlState.REFUSED.isStateOf(e)) {
        throw e;
      }
      if (isReadableWithOnly(table)) {
        return null;
      }
      refused.add(table.name());
      // dxtransform refused to read NAME: REASON. ADVICE.
      String message = String.valueOf(e.getMessage());
      String reason = StringUtils.substringAfter(message, table.name() + ": ");
      return new Verdict(Access.REFUSED, reason.isEmpty() ? message : reason);
    }
  }

  /** A parent whose children have stricter rules is refused, but {@code FROM ONLY} reads it. */
  private static boolean isReadableWithOnly(SourceTable table) {
    try {
      table.requireUniformChildren();
      return false;
    } catch (SQLException e) {
      return true;
    }
  }

  /** Null if the definition cannot be scanned. */
  private @Nullable ViewLineage lineage(SourceTable view) throws SQLException {
    try {
      return new ViewLineage(source.catalog(), view, userFunctions);
    } catch (SQLException e) {
      if (!SqlState.REFUSED.isStateOf(e)) {
        throw e;
      }
      return null;
    }
  }

  /** The verdict on a column of a view's query over the transformed tables. Adds its origins. */
  private Verdict beforeOwnSteps(
      @Nullable ViewLineage view, int field, Set<QualifiedColumn> origins) throws SQLException {
    Lineage lineage = view == null ? Lineage.UNTRACED : view.of(field);
    List<ColumnCoverage> inputs = new ArrayList<>();
    for (QualifiedColumn input : lineage.inputs) {
      columnsOf(input.table).stream().filter(each -> each.name.equals(input)).forEach(inputs::add);
    }
    inputs.forEach(input -> origins.addAll(input.origins));
    if (lineage == Lineage.UNTRACED || inputs.size() != lineage.inputs.size()) {
      Set<String> read = view == null ? Collections.emptySet() : view.tables();
      return new Verdict(
          Access.MAYBE_RAW,
          "not traced" + (read.isEmpty() ? "" : ", but the view reads " + String.join(", ", read)));
    }
    return lineage.isCopy ? inputs.get(0).verdict : computedFrom(inputs);
  }

  /** The chain gives NULL for a generated column, and a query then computes it again. */
  private static void regenerate(List<ColumnCoverage> all, int field, BitSet inputs) {
    ColumnCoverage column = all.get(field);
    Verdict verdict = computedFrom(inputs.stream().mapToObj(all::get).collect(Collectors.toList()));
    all.set(
        field,
        new ColumnCoverage(column.name, false, verdict, new SampledValues(), true, column.origins));
  }

  private static Verdict computedFrom(List<ColumnCoverage> inputs) {
    String from =
        inputs.stream()
            .map(input -> input.name + " (" + input.verdict.access.label() + ")")
            .collect(Collectors.joining(", "));
    boolean mayBeRaw = inputs.stream().anyMatch(input -> input.verdict.access.mayBeRaw());
    return new Verdict(
        mayBeRaw ? Access.MAYBE_RAW : Access.COMPUTED,
        "computed from " + (inputs.isEmpty() ? "no column" : from));
  }
}
