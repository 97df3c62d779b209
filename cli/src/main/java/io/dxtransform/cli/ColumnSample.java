package io.dxtransform.cli;

import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.table.Kind;
import java.sql.Types;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Counts how many of a column's values look like each kind of personal data, and judges it. */
final class ColumnSample {
  static final int CHARACTERS_READ = 4000;

  final String name;
  private final List<SensitiveKind> candidates = new ArrayList<>();
  private final Map<SensitiveKind, Integer> matches = new EnumMap<>(SensitiveKind.class);
  private int sampled;

  ColumnSample(String name, int type, String typeName) {
    this.name = name;
    boolean text = isText(type, typeName);
    boolean longNumber = type == Types.BIGINT || type == Types.NUMERIC || type == Types.DECIMAL;
    for (SensitiveKind kind : SensitiveKind.values()) {
      // The nine digits of a social security number fit an INTEGER.
      if (text
          || (longNumber && kind.canBeNumeric())
          || (type == Types.INTEGER && kind == SensitiveKind.ID_NUMBER)) {
        candidates.add(kind);
      }
    }
  }

  boolean canBeSensitive() {
    return !candidates.isEmpty();
  }

  void add(@Nullable String value) {
    String text = value == null ? "" : StringUtils.left(value, CHARACTERS_READ).trim();
    if (text.isEmpty()) {
      return;
    }
    sampled++;
    for (SensitiveKind kind : candidates) {
      if (kind.matchesValue(text)) {
        matches.merge(kind, 1, Integer::sum);
      }
    }
  }

  /**
   * The likeliest kind. Matching values count for more than a matching name, and free text least.
   */
  @Nullable SensitiveColumn classify(String schema, String table) {
    SensitiveColumn best = null;
    int bestRank = 0;
    for (SensitiveKind kind : candidates) {
      int count = matches.getOrDefault(kind, 0);
      boolean byContent = kind.hasEnoughMatches(count, sampled);
      boolean byName = kind.matchesName(table, name);
      int rank = (byName ? 2 : 0) + (!byContent ? 0 : kind == SensitiveKind.FREE_TEXT ? 1 : 4);
      if (rank > bestRank) {
        String content = count + " of " + TerminalText.count(sampled, "value");
        String evidence = !byContent ? "its name" : byName ? "its name, and " + content : content;
        best = new SensitiveColumn(schema, table, name, kind, evidence);
        bestRank = rank;
      }
    }
    return best;
  }

  private static boolean isText(int type, String typeName) {
    // DISTINCT is a domain, which is most often over text.
    return JdbcTypes.kindOf(type) == Kind.STRING
        || type == Types.DISTINCT
        || typeName.matches(
            "(?i)citext|jsonb?|xml|hstore|_(text|varchar|bpchar)|character.* array");
  }
}
