package io.dxtransform.cli.draft;

import io.dxtransform.catalog.Relation;
import io.dxtransform.cli.scan.Guess;
import io.dxtransform.cli.scan.SampleReader;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Gives each sensitive column the first choice of steps that breaks no constraint in a sample. */
public final class DraftPlanner {
  private final Source source;
  private final Schema schema;
  private final SampleReader rows;
  private final Style style;
  private final RulesDraft draft;

  public DraftPlanner(Source source, Schema schema, SampleReader rows, Style style) {
    this.source = source;
    this.schema = schema;
    this.rows = rows;
    this.style = style;
    draft = new RulesDraft(schema);
  }

  public RulesDraft plan(Map<QualifiedColumn, Guess> findings) throws SQLException {
    Map<ColumnGroup, Guess> doubtful = new LinkedHashMap<>();
    for (Map.Entry<QualifiedColumn, Guess> finding : findings.entrySet()) {
      QualifiedColumn column = finding.getKey();
      // An audit also finds columns of views, and those that a step adds.
      if (!schema.has(column)
          || draft.stepsOf(column.table).containsKey(column.column)
          || followsItsInputs(column, findings)) {
        continue;
      }
      ColumnGroup group = groupOf(column);
      for (QualifiedColumn member : group.columns) {
        Guess guess = findings.get(member);
        draft.explain(
            member,
            guess == null
                ? "tied by a foreign key to " + column
                : guess.kind.label + ", judged by " + guess.evidence);
      }
      if (choose(group, finding.getValue()) != null) {
        doubtful.put(group, finding.getValue());
      }
    }
    // CHECK (bonus <= pay) can hold only once both columns have their steps.
    for (Map.Entry<ColumnGroup, Guess> group : doubtful.entrySet()) {
      Fault fault = choose(group.getKey(), group.getValue());
      if (fault != null) {
        draft.warn(group.getKey().columns.get(0), fault.warning);
      }
    }
    return draft;
  }

  /** A generated column is computed again from the transformed row, so it needs no step. */
  private boolean followsItsInputs(QualifiedColumn column, Map<QualifiedColumn, Guess> findings) {
    return Schema.inputs(schema.table(column.table), column.column).stream()
        .anyMatch(
            input ->
                !input.equals(column.column)
                    && findings.containsKey(new QualifiedColumn(column.table, input)));
  }

  private ColumnGroup groupOf(QualifiedColumn column) throws SQLException {
    List<QualifiedColumn> members = new ArrayList<>();
    for (QualifiedColumn tied : schema.tiedTo(column)) {
      if (schema.has(tied)) {
        members.add(tied);
      } else {
        draft.warn(column, "A foreign key ties it to " + tied + ", which was not scanned");
      }
    }
    return new ColumnGroup(schema, members);
  }

  /** Takes the first choice with the least fault, and returns that fault. */
  private @Nullable Fault choose(ColumnGroup group, Guess guess) throws SQLException {
    Map<StepTrial, QualifiedColumn> trials = trials(group);
    StepChoices choices =
        new StepChoices(group, guess, style, trials.keySet().iterator().next().values());
    List<List<DraftStep>> all = group.isKey ? choices.oneToOne() : new ArrayList<>();
    int oneToOne = all.size();
    all.addAll(choices.others());
    List<DraftStep> best = all.get(all.size() - 1);
    Fault least = Fault.DOES_NOT_COVER;
    for (int i = 0; i < all.size() && least != null; i++) {
      List<DraftStep> steps = all.get(i);
      group.columns.forEach(column -> draft.put(column, steps));
      // That a sample has no duplicates says little of the other rows.
      Fault fault = group.isKey && i >= oneToOne ? Fault.UNIQUE : null;
      for (Map.Entry<StepTrial, QualifiedColumn> trial : trials.entrySet()) {
        fault = ObjectUtils.min(fault, trial.getKey().fault(draft.stepsOf(trial.getValue().table)));
      }
      if (fault == null || fault.compareTo(least) > 0) {
        best = steps;
        least = fault;
      }
    }
    for (QualifiedColumn column : group.columns) {
      draft.put(column, best);
    }
    return least;
  }

  /** One for each column, and one for each partition or child that has a condition on it. */
  private Map<StepTrial, QualifiedColumn> trials(ColumnGroup group) throws SQLException {
    Map<StepTrial, QualifiedColumn> trials = new LinkedHashMap<>();
    for (QualifiedColumn column : group.columns) {
      for (Relation table : schema.family(column.table)) {
        List<String> checks = schema.checks(table, column.column);
        if (table.name().equals(column.table) || !checks.isEmpty()) {
          StepTrial trial =
              new StepTrial(source, table, column.column, schema.uniqueKeys(column), checks);
          trial.read(rows);
          trials.put(trial, column);
        }
      }
    }
    return trials;
  }
}
