package io.dxtransform.chain;

import io.dxtransform.rules.json.RulesNode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The condition of a {@code dx_where}: SQL in the source's dialect, over raw values. Variables are
 * data, so they are kept apart from the text. With {@code region} set to {@code north},
 *
 * <pre>region = '${region}' AND id > 0</pre>
 *
 * <p>has the parts {@code region = '} and {@code ' AND id > 0}, and the one value {@code north}.
 */
public final class RowCondition {
  /** The step's name in rules and plans. */
  public static final String STEP = "dx_where";

  private final List<String> parts = new ArrayList<>();
  private final List<String> values = new ArrayList<>();
  private final RulesNode place;

  /** The pieces are text and values in turn, and start and end with text. */
  public RowCondition(List<String> pieces, RulesNode place) {
    for (int i = 0; i < pieces.size(); i++) {
      (i % 2 == 0 ? parts : values).add(pieces.get(i));
    }
    this.place = place;
  }

  /**
   * The SQL text around the variables. There is one part more than values, and any may be empty.
   */
  public List<String> parts() {
    return Collections.unmodifiableList(parts);
  }

  /** The variables' values, unescaped. Value i stands between the parts i and i + 1. */
  public List<String> values() {
    return Collections.unmodifiableList(values);
  }

  /** A connect error that names the condition's place in the rules. The cause has no full stop. */
  public SQLException error(String cause) {
    return place.error(cause).toSqlException();
  }
}
