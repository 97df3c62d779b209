package io.dxtransform.step;

import io.dxtransform.config.Node;
import org.jspecify.annotations.Nullable;

/** A column as a rule names it: by name or by index. */
public final class Target {
  private final Node place;
  private final @Nullable String name;
  private final int index;

  private Target(Node place, @Nullable String name, int index) {
    this.place = place;
    this.name = name;
    this.index = index;
  }

  public static Target named(Node place, String name) {
    return new Target(place, name, -1);
  }

  public static Target at(Node place, int index) {
    return new Target(place, null, index);
  }

  /** An item of a list, where a string is a name and a number is an index. */
  public static Target of(Node item) {
    return item.isText() ? named(item, item.text()) : at(item, item.count());
  }

  /** The column that a step's parameter names, if it names one. */
  public static @Nullable Target find(Node parameter) {
    // DataX reads the index alone, so in a job a name beside it is only a note.
    Node place =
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

  public static Target require(Node parameter) {
    Target target = find(parameter);
    if (target == null) {
      throw parameter.error("the step needs a \"column\" or a \"columnIndex\"");
    }
    return target;
  }

  /** The field's position in the chain. */
  public int in(Layout layout) {
    int field = name == null ? layout.fieldAt(index, place) : layout.fieldNamed(name, place);
    if (layout.isHidden(field)) {
      String hidden = layout.field(field).name();
      throw place.error("an earlier dx_hide removed \"" + hidden + "\"; put that step last");
    }
    return field;
  }
}
