package io.dxtransform.step.sql;

/** What differs between regular expression engines, as far as a {@link PlainRegex} goes. */
public enum RegexSyntax {
  /** Java's and PCRE's. */
  PERL("\\x{%X}", "[\\s\\S]", "\\z", true),
  POSTGRES("\\u%04X", ".", "\\Z", false);

  private final String escape;
  final String anyCharacter;
  final String end;
  final boolean hasPossessives;

  RegexSyntax(String escape, String anyCharacter, String end, boolean hasPossessives) {
    this.escape = escape;
    this.anyCharacter = anyCharacter;
    this.end = end;
    this.hasPossessives = hasPossessives;
  }

  /** A character that means itself, inside brackets or outside, whatever flags the session sets. */
  String character(int c) {
    boolean plain = c < 128 && (Character.isLetterOrDigit(c) || "@_".indexOf(c) >= 0);
    return plain ? String.valueOf((char) c) : String.format(escape, c);
  }
}
