package io.dxtransform.cli.scan;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a column looks like, and why. It holds none of the column's values. */
public final class Guess {
  public final SensitiveKind kind;
  public final String evidence;

  /**
   * For a document, the keys that look sensitive. A key can be a value, so check before showing it.
   */
  public final Map<String, SensitiveKind> keys = new TreeMap<>();

  public Guess(SensitiveKind kind, String evidence) {
    this.kind = kind;
    this.evidence = evidence;
  }

  /** For a column whose values cannot be had. Null if it looks harmless. */
  public static @Nullable Guess byName(String table, String column) {
    return new ColumnSample(column, ValueType.TEXT)
        .classify(new NameHints(table, Collections.emptyList()));
  }
}
