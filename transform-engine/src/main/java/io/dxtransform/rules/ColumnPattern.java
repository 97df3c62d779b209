package io.dxtransform.rules;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.TableLayout;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** An item of a step's {@code column} or an entry's {@code show}: a name, or a pattern with *. */
final class ColumnPattern {
  final RulesNode place;
  final String text;
  private final String folded;

  private ColumnPattern(RulesNode place) {
    this.place = place;
    text = place.text();
    folded = NamePattern.fold(text);
  }

  static List<ColumnPattern> of(List<RulesNode> items) {
    return items.stream().map(ColumnPattern::new).collect(Collectors.toList());
  }

  boolean hasWildcard() {
    return text.contains("*");
  }

  boolean matches(String column) {
    return hasWildcard()
        ? NamePattern.glob(folded, NamePattern.fold(column))
        : text.equalsIgnoreCase(column);
  }

  /** The matching fields. A name that one field spells exactly matches no other. */
  BitSet in(TableLayout layout) {
    List<String> names = layout.names();
    boolean exact = !hasWildcard() && names.contains(text);
    BitSet fields = new BitSet();
    for (int i = 0; i < names.size(); i++) {
      fields.set(i, exact ? text.equals(names.get(i)) : matches(names.get(i)));
    }
    return fields;
  }
}
