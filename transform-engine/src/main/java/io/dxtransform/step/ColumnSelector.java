package io.dxtransform.step;

import io.dxtransform.rules.json.RulesNode;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column as a rule names it: by name, by index, or as the current match of a pattern. */
public final class ColumnSelector {
  private static final int CURRENT_MATCH = Integer.MIN_VALUE;

  private final RulesNode place;
  private final @Nullable String name;
  private final int index;

  private ColumnSelector(RulesNode place, @Nullable String name, int index) {
    this.place = place;
    this.name = name;
    this.index = index;
  }

  public static ColumnSelector named(RulesNode place, String name) {
    return new ColumnSelector(place, name, -1);
  }

  public static ColumnSelector at(RulesNode place, int index) {
    return new ColumnSelector(place, null, index);
  }

  /** A step's own keys, and those that the {@code parameter} of every step may have. */
  public static String[] withCommonKeys(String... own) {
    return Stream.concat(Stream.of(own), Stream.of("column", "field", "columnIndex", "onError"))
        .toArray(String[]::new);
  }

  /** An item of a list, where a string is a name and a number is an index. */
  public static ColumnSelector of(RulesNode item) {
    return item.isText() ? named(item, item.text()) : at(item, item.count());
  }

  /** A step's {@code column} or {@code field}; null if it has an index, or no column. */
  public static @Nullable RulesNode names(RulesNode parameter) {
    // DataX reads the index alone, so in a job a name beside it is only a note.
    RulesNode place =
        parameter.inJob() && parameter.has("columnIndex")
            ? null
            : parameter.either("column", "field", "columnIndex");
    return place == null || place.key().equals("columnIndex") ? null : place;
  }

  /** Whether a step's {@link #names} are a list or a pattern. */
  public static boolean isMany(RulesNode names) {
    return names.isList() || names.text().contains("*");
  }

  /** Whether the step is bound once for each match of a list or pattern. */
  public boolean isMany() {
    return name == null && index == CURRENT_MATCH;
  }

  /** The column that a step's parameter names, if it names one. */
  public static @Nullable ColumnSelector find(RulesNode parameter) {
    RulesNode names = names(parameter);
    if (names != null) {
      return isMany(names) ? at(names, CURRENT_MATCH) : named(names, names.text());
    }
    RulesNode index = parameter.find("columnIndex");
    return index == null ? null : at(index, index.count());
  }

  public static ColumnSelector require(RulesNode parameter) {
    ColumnSelector target = find(parameter);
    if (target == null) {
      throw parameter.error("the step needs a \"column\" or a \"columnIndex\"");
    }
    return target;
  }

  /** The field's position in the chain, also if it is hidden; -1 if the table lacks it. */
  public int findIn(TableLayout layout) {
    if (name != null) {
      return TableLayout.indexOf(layout.fields(), name);
    }
    return isMany() || index < layout.order().size() ? byPosition(layout) : -1;
  }

  private int byPosition(TableLayout layout) {
    return isMany() ? layout.currentMatch() : layout.fieldAt(index, place);
  }

  /** The field's position in the chain. */
  public int in(TableLayout layout) {
    int field = name == null ? byPosition(layout) : layout.fieldNamed(name, place);
    if (field >= 0 && layout.isHidden(field)) {
      String hidden = layout.field(field).name();
      throw place.error("an earlier dx_hide removed \"" + hidden + "\"; put that step last");
    }
    return field;
  }
}
