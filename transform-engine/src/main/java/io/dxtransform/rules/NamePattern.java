package io.dxtransform.rules;

import java.util.Collection;
import java.util.Locale;

/**
 * A name with or without its schema, in any letter case, in which {@code *} stands for any text.
 */
final class NamePattern {
  private final String pattern;

  NamePattern(String pattern) {
    this.pattern = fold(pattern);
  }

  /** A dot may also be part of a name, so every reading is tried. */
  boolean matches(Collection<String> schemas, String name) {
    String folded = fold(name);
    if (glob(pattern, folded)) {
      return true;
    }
    for (int dot = pattern.indexOf('.'); dot >= 0; dot = pattern.indexOf('.', dot + 1)) {
      if (glob(pattern.substring(dot + 1), folded)) {
        for (String schema : schemas) {
          if (glob(pattern.substring(0, dot), fold(schema))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  static String fold(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /** Both the pattern and the text have been through {@link #fold}. */
  static boolean glob(String pattern, String text) {
    if (pattern.indexOf('*') < 0) {
      return pattern.equals(text);
    }
    String[] parts = pattern.split("\\*", -1);
    String last = parts[parts.length - 1];
    if (!text.startsWith(parts[0]) || !text.endsWith(last)) {
      return false;
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      at = text.indexOf(parts[i], at);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    return at <= text.length() - last.length();
  }
}
