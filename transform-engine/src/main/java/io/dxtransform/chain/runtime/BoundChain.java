package io.dxtransform.chain.runtime;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.Program;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.chain.metrics.Registry;
import io.dxtransform.chain.metrics.Tally;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Effects.Trait;
import io.dxtransform.step.Layout;
import io.dxtransform.step.NullStep;
import io.dxtransform.step.Step;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import io.dxtransform.value.Formats;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's links, and the choice of those that a statement needs. */
final class BoundChain implements Chain {
  final Table table;
  final Formats formats;

  /** The primary key's fields, or none if a step changes any of them. */
  final List<Integer> loggedKey;

  /** Each use of an index, with the name of the column that it found. */
  final Map<String, String> indexed;

  private final String rules;
  private final Layout layout;
  private final List<Field> fields;
  private final List<Link> links;
  private final List<RowCondition> conditions;
  private final BitSet changed = new BitSet();
  private volatile @Nullable Tally tally;

  BoundChain(String rules, Layout layout, List<Link> links, List<RowCondition> conditions) {
    this.rules = rules;
    this.layout = layout;
    this.links = new ArrayList<>(links);
    this.conditions = Collections.unmodifiableList(new ArrayList<>(conditions));
    table = layout.table();
    formats = layout.formats();
    fields = layout.fields();
    indexed = layout.indexed();
    for (Link link : links) {
      changed.or(link.effects.writes());
    }
    boolean keyChanges = table.primaryKey().stream().anyMatch(changed::get);
    loggedKey = keyChanges ? Collections.emptyList() : table.primaryKey();
  }

  static List<String> labels(List<Link> links) {
    List<String> labels = new ArrayList<>();
    for (Link link : links) {
      labels.add(link.label());
    }
    return Collections.unmodifiableList(labels);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public boolean changes(int field) {
    return changed.get(field);
  }

  @Override
  public boolean hides(int field) {
    return layout.isHidden(field);
  }

  @Override
  public boolean hasOwnStep(int field) {
    return links.stream().anyMatch(link -> link.effects.knownWrites().get(field));
  }

  @Override
  public Chain withNulls(BitSet nulls) {
    Layout later = layout.copy();
    List<Link> longer = new ArrayList<>(links);
    for (int field : nulls.stream().toArray()) {
      later.retype(field, later.field(field).type(), true);
      Field column = later.field(field);
      Step step = new NullStep(field, column.type());
      longer.add(new Link(longer.size(), "null", column, step, OnError.DIRTY, false));
    }
    return new BoundChain(rules, later, longer, conditions);
  }

  @Override
  public List<RowCondition> conditions() {
    return conditions;
  }

  @Override
  public List<String> steps() {
    List<String> steps = new ArrayList<>(Collections.nCopies(conditions.size(), RowCondition.STEP));
    steps.addAll(labels(links));
    return Collections.unmodifiableList(steps);
  }

  /** Walks backwards, keeping track of the fields whose values someone further on needs. */
  @Override
  public Program select(BitSet wanted) {
    BitSet needed = (BitSet) wanted.clone();
    needed.and(changed);
    List<Link> chosen = new ArrayList<>();
    for (int i = links.size() - 1; i >= 0; i--) {
      Effects effects = links.get(i).effects;
      if (links.get(i).decidesFate() || effects.writes().intersects(needed)) {
        chosen.add(links.get(i));
        if (!effects.has(Trait.SKIPS_WRITES)) {
          needed.andNot(effects.writes());
        }
        needed.or(effects.reads());
      }
    }
    Collections.reverse(chosen);
    return new BoundProgram(this, chosen, needed.get(0, table.fields().size()));
  }

  /** Found on first use, so that a wildcard over thousands of tables registers no idle beans. */
  Tally tally() {
    Tally found = tally;
    if (found == null) {
      found = Registry.tally(rules, table.toString(), labels(links));
      tally = found;
    }
    return found;
  }
}
