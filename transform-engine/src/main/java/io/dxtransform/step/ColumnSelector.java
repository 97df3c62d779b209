package io.dxtransform.step;

import io.dxtransform.rules.json.RulesNode;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column as a rule names it: by name or by index. */
public final class ColumnSelector {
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

  /** The column that a step's parameter names, if it names one. */
  public static @Nullable ColumnSelector find(RulesNode parameter) {
    // DataX reads the index alone, so in a job a name beside it is only a note.
    RulesNode place =
        parameter.inJob() && parameter.has("columnIndex")
            ? parameter.get("columnIndex")
            : parameter.either("column", "field", "columnIndex");
    if (place == null) {
      return null;
    }
    return place.key().equals("columnIndex")
        ? at(place, place.count())
        : named(place, place.text());
  }

  public static ColumnSelector require(RulesNode parameter) {
    ColumnSelector target = find(parameter);
    if (target == null) {
      throw parameter.error("the step needs a \"column\" or a \"columnIndex\"");
    }
    return target;
  }

  /** The field's position in the chain. */
  public int in(TableLayout layout) {
    int field = name == null ? layout.fieldAt(index, place) : layout.fieldNamed(name, place);
    if (layout.isHidden(field)) {
      String hidden = layout.field(field).name();
      throw place.error("an earlier dx_hide removed \"" + hidden + "\"; put that step last");
    }
    return field;
  }
}
