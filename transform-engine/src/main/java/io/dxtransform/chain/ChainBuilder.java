package io.dxtransform.chain;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepEffects.Behavior;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Field;
import io.dxtransform.table.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Binds steps to a table, one after another. */
public final class ChainBuilder {
  private final String rules;
  private final TableLayout layout;
  private final List<ChainStep> steps = new ArrayList<>();
  private final List<RowCondition> conditions = new ArrayList<>();

  /** The fields that may still hold a source value which no Column can, such as a zero date. */
  private final BitSet mayBeUnreadable = new BitSet();

  /** The rules file's name keeps this chain's counters apart from those of other files. */
  public ChainBuilder(String rules, TableLayout layout) {
    this.rules = rules;
    this.layout = layout;
    List<Field> fields = layout.fields();
    for (int i = 0; i < fields.size(); i++) {
      Kind kind = fields.get(i).type().kind();
      mayBeUnreadable.set(i, kind.isTemporal() || kind == Kind.DOUBLE);
    }
  }

  public void add(RowCondition condition) {
    conditions.add(condition);
  }

  /**
   * Binds a step and appends it.
   *
   * @param signature equal for steps with the same name and parameters
   * @param masks the fields that the step is declared to mask
   */
  public void add(
      String name,
      StepDefinition definition,
      OnError onError,
      RulesNode place,
      String signature,
      BitSet masks) {
    Step step = definition.bind(layout);
    StepEffects effects = step.effects();
    int field = effects.column();
    if (onError == OnError.NULL) {
      if (field < 0
          || effects.has(Behavior.DROPS)
          || !effects.writes().equals(StepEffects.only(field))) {
        throw place.error(
            "\"onError\": \"null\" needs a step that names its column, writes no other, and"
                + " cannot drop rows");
      }
      layout.retype(field, layout.field(field).type(), true);
    }
    Field column = field < 0 ? null : layout.field(field);
    steps.add(
        new ChainStep(
            steps.size(),
            name,
            column,
            step,
            onError,
            effects.reads().intersects(mayBeUnreadable),
            signature,
            masks));
    if (!effects.has(Behavior.SKIPS_WRITES)) {
      mayBeUnreadable.andNot(effects.writes());
    }
  }

  public Chain build() {
    return new Chain(rules, layout, steps, conditions);
  }
}
