package io.dxtransform.chain;

import io.dxtransform.chain.metrics.CounterRegistry;
import io.dxtransform.chain.metrics.TableCounters;
import io.dxtransform.error.SqlState;
import io.dxtransform.step.NullStep;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepEffects.Behavior;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import io.dxtransform.value.Formats;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The steps of one table, bound to its fields. Immutable, and shared between threads. */
public final class Chain {
  final Table table;
  final Formats formats;

  /** The primary key's fields, or none if a step changes any of them. */
  final List<Integer> loggedKey;

  /** Each use of an index, with the name of the column that it found. */
  final Map<String, String> indexed;

  private final String rules;
  private final TableLayout layout;
  private final List<Field> fields;
  private final List<ChainStep> steps;
  private final List<RowCondition> conditions;
  private final BitSet changed = new BitSet();
  private volatile @Nullable TableCounters counters;

  Chain(String rules, TableLayout layout, List<ChainStep> steps, List<RowCondition> conditions) {
    this.rules = rules;
    this.layout = layout;
    this.steps = new ArrayList<>(steps);
    this.conditions = Collections.unmodifiableList(new ArrayList<>(conditions));
    table = layout.table();
    formats = layout.formats();
    fields = layout.fields();
    indexed = layout.indexed();
    for (ChainStep step : steps) {
      changed.or(step.effects.writes());
    }
    boolean keyChanges = table.primaryKey().stream().anyMatch(changed::get);
    loggedKey = keyChanges ? Collections.emptyList() : table.primaryKey();
  }

  static List<String> labels(List<ChainStep> steps) {
    return Collections.unmodifiableList(
        steps.stream().map(ChainStep::label).collect(Collectors.toList()));
  }

  /**
   * The source's fields in their order, with the types that the steps leave them in, and then the
   * added ones. Hidden fields keep their place. All positions in this package count in this list.
   */
  public List<Field> fields() {
    return fields;
  }

  /** Whether a step may write the field. Added and hidden fields count as changed. */
  public boolean changes(int field) {
    return changed.get(field);
  }

  public boolean hides(int field) {
    return layout.isHidden(field);
  }

  /**
   * Whether a step is meant to write the field: it writes the column that it names, lists the field
   * under {@code writes}, or sets it in its script's text. A filter on the field does not count,
   * nor does a script or plugin that merely may write any field.
   */
  public boolean hasOwnStep(int field) {
    return steps.stream().anyMatch(step -> step.effects.knownWrites().get(field));
  }

  /** Whether no step and no condition is left, so that the user may read the table as it is. */
  public boolean isEmpty() {
    return steps.isEmpty() && conditions.isEmpty();
  }

  /** What the user gets of a field. */
  public ColumnTreatment treatment(int field) {
    List<ChainStep> writers =
        steps.stream()
            .filter(step -> step.effects.writes().get(field))
            .collect(Collectors.toList());
    return new ColumnTreatment(this, field, writers);
  }

  /** This chain, and then a step for each of these fields that sets it to NULL of its type. */
  public Chain withNulls(BitSet nulls) {
    TableLayout later = layout.copy();
    List<ChainStep> longer = new ArrayList<>(steps);
    for (int field : nulls.stream().toArray()) {
      later.retype(field, later.field(field).type(), true);
      Field column = later.field(field);
      Step step = new NullStep(field, column.type());
      longer.add(
          new ChainStep(
              longer.size(), ChainStep.NULL, column, step, OnError.DIRTY, false, "", new BitSet()));
    }
    return new Chain(rules, later, longer, conditions);
  }

  /**
   * The conditions of all {@code dx_where} steps, in file order. The caller must have the source
   * apply each before a row reaches a program, since no {@link Program} knows of them.
   */
  public List<RowCondition> conditions() {
    return conditions;
  }

  /** Each step's name and column, without any key or salt, for plans and reports. */
  public List<String> steps() {
    List<String> all = new ArrayList<>(Collections.nCopies(conditions.size(), RowCondition.STEP));
    all.addAll(labels(steps));
    return Collections.unmodifiableList(all);
  }

  /** The steps that can drop a row or make it dirty, and those that the wanted fields depend on. */
  public Program select(BitSet wanted) {
    return select(wanted, true);
  }

  /** Only the steps that the wanted fields depend on, for rows that are known to be kept. */
  public Program selectForKeptRows(BitSet wanted) {
    return select(wanted, false);
  }

  private Program select(BitSet wanted, boolean findsLostRows) {
    BitSet needed = (BitSet) wanted.clone();
    needed.and(changed);
    List<ChainStep> chosen = new ArrayList<>();
    // Walk backwards, keeping track of the fields that the result or a later step needs.
    for (int i = steps.size() - 1; i >= 0; i--) {
      StepEffects effects = steps.get(i).effects;
      if ((findsLostRows && steps.get(i).mayLoseRow()) || effects.writes().intersects(needed)) {
        chosen.add(steps.get(i));
        if (!effects.has(Behavior.SKIPS_WRITES)) {
          needed.andNot(effects.writes());
        }
        needed.or(effects.reads());
      }
    }
    Collections.reverse(chosen);
    chosen.forEach(step -> needed.or(step.effects.rawReads()));
    return new Program(this, chosen, needed.get(0, table.fields().size()));
  }

  /**
   * Fails if an index now finds another column than it did, or if a step's column was renamed and
   * no step follows it. A step with an index does follow it.
   */
  public void requireSameColumnsAs(Chain earlier) throws SQLException {
    for (Map.Entry<String, String> use : earlier.indexed.entrySet()) {
      String was = use.getValue();
      String is = indexed.get(use.getKey());
      if (is != null
          && !is.equals(was)
          && (layout.names().contains(was) || earlier.layout.names().contains(is))) {
        throw SqlState.refusal(
            "to read " + table,
            String.format(
                "its columns have moved since this connection opened, so %s means \"%s\" and no longer \"%s\"",
                use.getKey(), is, was),
            "Correct the index or name the column, and connect again");
      }
    }
    for (ChainStep step : earlier.steps) {
      int field = step.effects.column();
      if (!step.name.equals(ChainStep.NULL)
          && wasRenamed(field, earlier)
          && !stillCovers(field, step)) {
        throw SqlState.refusal(
            "to read " + table,
            String.format(
                "the column of %s has become \"%s\" since this connection opened",
                step.label(), fields.get(field).name()),
            "Give the rules the new name, and connect again");
      }
    }
  }

  /** Whether the same step is on the field, or the step only wrote it and it now reads as NULL. */
  private boolean stillCovers(int field, ChainStep earlier) {
    return steps.stream()
            .anyMatch(
                step -> step.effects.column() == field && step.signature.equals(earlier.signature))
        || (!earlier.mayLoseRow() && treatment(field).exposure() == ColumnTreatment.Exposure.NULL);
  }

  /** Whether a name has gone from the table, and a new one stands in its place. */
  private boolean wasRenamed(int field, Chain earlier) {
    return field >= 0
        && field < Math.min(table.fields().size(), earlier.table.fields().size())
        && !layout.names().contains(earlier.fields.get(field).name())
        && !earlier.layout.names().contains(fields.get(field).name());
  }

  /** Found on first use, so that tables which nobody reads get no MBeans. */
  TableCounters counters() {
    TableCounters found = counters;
    if (found == null) {
      found = CounterRegistry.of(rules, table.toString(), labels(steps));
      counters = found;
    }
    return found;
  }
}
