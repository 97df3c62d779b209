package io.dxtransform.chain.runtime;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Effects.Trait;
import io.dxtransform.step.Layout;
import io.dxtransform.step.Step;
import io.dxtransform.table.Field;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Binds steps to a table, one after another. */
public final class ChainBuilder {
  private final String rules;
  private final Layout layout;
  private final List<Link> links = new ArrayList<>();
  private final List<RowCondition> conditions = new ArrayList<>();

  /** The fields that may still hold a source value which no Column can, such as a zero date. */
  private final BitSet odd = new BitSet();

  /** The name of the rules tells this chain's counters from those of other files. */
  public ChainBuilder(String rules, Layout layout) {
    this.rules = rules;
    this.layout = layout;
    List<Field> fields = layout.fields();
    for (int i = 0; i < fields.size(); i++) {
      Kind kind = fields.get(i).type().kind();
      odd.set(i, kind.isTemporal() || kind == Kind.DOUBLE);
    }
  }

  public void add(RowCondition condition) {
    conditions.add(condition);
  }

  public void add(String name, Definition definition, OnError onError, RulesNode place) {
    Step step = definition.bind(layout);
    Effects effects = step.effects();
    int field = effects.column();
    if (onError == OnError.NULL) {
      if (field < 0 || effects.has(Trait.DROPS) || !effects.writes().equals(Effects.only(field))) {
        throw place.error(
            "\"onError\": \"null\" needs a step that names its column, writes no other, and"
                + " cannot drop rows");
      }
      layout.retype(field, layout.field(field).type(), true);
    }
    Field column = field < 0 ? null : layout.field(field);
    links.add(new Link(links.size(), name, column, step, onError, effects.reads().intersects(odd)));
    if (!effects.has(Trait.SKIPS_WRITES)) {
      odd.andNot(effects.writes());
    }
  }

  /** Fails if an index now finds another column than it did. One that was renamed is the same. */
  public static void requireSameColumns(Chain earlier, Chain later) throws SQLException {
    BoundChain after = (BoundChain) later;
    for (Map.Entry<String, String> use : ((BoundChain) earlier).indexed.entrySet()) {
      String was = use.getValue();
      String is = after.indexed.get(use.getKey());
      if (is != null && !is.equals(was) && (has(later, was) || has(earlier, is))) {
        throw SqlState.refusal(
            "to read " + after.table,
            String.format(
                "its columns have moved since this connection opened, so %s means \"%s\" and no longer \"%s\"",
                use.getKey(), is, was),
            "Correct the index or name the column, and connect again");
      }
    }
  }

  private static boolean has(Chain chain, String name) {
    return chain.fields().stream().anyMatch(field -> field.name().equals(name));
  }

  public Chain build() {
    return new BoundChain(rules, layout, links, conditions);
  }
}
