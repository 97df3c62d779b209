package io.dxtransform.config;

import java.util.Collection;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Finds the name that a mistyped one was meant to be. */
public final class Names {
  private static final int LONGEST_COMPARED = 128;

  private Names() {}

  /** A sentence to append to a message, or nothing if there are no names. */
  public static String suggest(String typed, Collection<String> valid) {
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String name : valid) {
      int distance = distance(fold(typed), fold(name));
      if (distance < least) {
        least = distance;
        nearest = name;
      }
    }
    return nearest == null ? "" : ". The nearest valid name is \"" + nearest + "\"";
  }

  static boolean isNear(String typed, String valid) {
    return distance(fold(typed), fold(valid)) <= 2;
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
