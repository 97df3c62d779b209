package io.dxtransform.rules.json;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Finds the name that a mistyped one was meant to be. */
public final class Suggestions {
  private static final int LONGEST_COMPARED = 128;

  /** Two letters turn a word this short into another, as with "note" and "code". */
  private static final int SHORT_KEY = 4;

  private Suggestions() {}

  /** A sentence to append to a message, or nothing if no valid name is near. */
  public static String suggest(String typed, Collection<String> valid) {
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String name : valid) {
      int distance = distance(fold(typed), fold(name));
      if (distance < least && isNear(fold(typed), fold(name), distance)) {
        least = distance;
        nearest = name;
      }
    }
    return nearest == null ? "" : ". The nearest valid name is \"" + nearest + "\"";
  }

  /** At most one letter in three differs, two letters are swapped, or a word is left out. */
  private static boolean isNear(String typed, String name, int distance) {
    return 3 * distance <= Math.max(typed.length(), name.length())
        || (distance == 2 && Arrays.equals(sorted(typed), sorted(name)))
        || (typed.length() >= SHORT_KEY && name.contains(typed));
  }

  /**
   * Whether a key looks like a typo for a valid one. It does if it differs by one letter or by the
   * letters' order. A longer key that is missing also counts if it is two letters off or cut short.
   */
  static boolean isTypo(String typed, String valid, boolean validIsPresent) {
    String key = fold(typed);
    int distance = distance(key, fold(valid));
    if (distance <= 1 || (distance == 2 && Arrays.equals(sorted(key), sorted(fold(valid))))) {
      return true;
    }
    // JSON has no comments, so people use the key "comment", which is close to "common".
    return !validIsPresent
        && key.length() > SHORT_KEY
        && !key.equals("comment")
        && (distance == 2 || fold(valid).startsWith(key));
  }

  private static char[] sorted(String name) {
    char[] letters = name.toCharArray();
    Arrays.sort(letters);
    return letters;
  }

  private static String fold(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
  }

  /** Commons Lang's is deprecated in favour of a library that we would need for nothing else. */
  @SuppressWarnings("deprecation")
  private static int distance(String left, String right) {
    return StringUtils.getLevenshteinDistance(left, right);
  }
}
