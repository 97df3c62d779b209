package io.dxtransform.itests.conformance;

import static io.dxtransform.itests.conformance.Chains.json;
import static io.dxtransform.itests.conformance.Chains.paras;

/** Generates regular and Aviator expressions, most of which are simple enough for a SQL form. */
final class PlainForms {
  private static final String[] CLASSES = {
    "a",
    "a",
    "A",
    "@",
    "1",
    " ",
    "张",
    "é",
    "_",
    "\\.",
    "\\\\",
    "\\n",
    ".",
    ".",
    ".",
    "\\d",
    "\\d",
    "\\w",
    "\\s",
    "\\D",
    "\\W",
    "\\S",
    "[a-z]",
    "[^@]",
    "[^a\\d]",
    "[-a.]",
    "[\\u4e00-\\u9fa5]",
    "[%_!]",
    "😀",
    "\\b"
  };
  private static final String[] COUNTS = {
    "", "", "", "", "+", "+", "*", "?", "{2}", "{1,3}", "{2,}", "+?"
  };
  private static final String[] TEXTS = {
    "'a'", "'A'", "'a '", "'@'", "\"it's\"", "'😀'", "'null'", "'%'", "''"
  };

  private final Dice dice;
  private final String own;
  private final String other;
  private final String integer;

  /** Expressions set the text column {@code own}, and test it, another and an integer. */
  PlainForms(Dice dice, String own, String other, String integer) {
    this.dice = dice;
    this.own = own;
    this.other = other;
    this.integer = integer;
  }

  /** For a filter, which matches the whole value. */
  static String regex(Dice dice) {
    String body =
        switch (dice.below(5)) {
          case 0 -> atoms(dice) + ".*";
          case 1 ->
              ".*"
                  + dice.pick("a", "@", "_", "\\.org", "[%]", "A.", atoms(dice))
                  + dice.pick("", ".*");
          case 2 -> "(" + atoms(dice) + "|" + atoms(dice) + ")" + dice.pick("", ".*", ".+");
          case 3 -> atoms(dice) + "|" + atoms(dice);
          default -> atoms(dice);
        };
    return anchored(dice, body);
  }

  /** The parameters of a dx_regex. */
  static String replacing(Dice dice) {
    boolean grouped = dice.oneIn(2);
    String body =
        grouped
            ? "(" + atoms(dice) + ")(" + dice.pick(CLASSES) + dice.pick(COUNTS) + ")"
            : atoms(dice);
    String replacement =
        grouped && !dice.oneIn(3)
            ? dice.pick("$1#", "$2-$1", "$13", "$0")
            : dice.pick("#", "#", "", "😀", "&", "\\$1", "\\\\1");
    return paras(anchored(dice, body), replacement)
        + dice.pick("", ", \"keepUnmatched\": true", ", \"otherwise\": " + json("?"));
  }

  private static String anchored(Dice dice, String body) {
    return dice.pick("", "", "", "(?i)", "(?s)")
        + dice.pick("", "", "^")
        + body
        + dice.pick("", "", "$");
  }

  private static String atoms(Dice dice) {
    return dice.pick(CLASSES) + dice.pick(COUNTS) + (dice.oneIn(3) ? atoms(dice) : "");
  }

  String text(int depth) {
    return switch (dice.below(depth == 0 ? 3 : 9)) {
      case 0, 1 -> own;
      case 2 -> dice.oneIn(4) ? "nil" : dice.pick(TEXTS);
      case 3, 4 ->
          "(" + condition(depth - 1) + " ? " + text(depth - 1) + " : " + text(depth - 1) + ")";
      case 5 -> "(" + dice.pick(text(depth - 1), integer) + " + " + dice.pick(TEXTS) + ")";
      case 6 -> dice.pick(TEXTS) + " + " + dice.pick(text(depth - 1), integer);
      case 7 -> "s.defaultString(" + text(depth - 1) + ")";
      default -> call(dice.pick("substringBefore", "substringAfter"), text(depth - 1));
    };
  }

  String condition(int depth) {
    String equality = dice.pick(" == ", " != ");
    return switch (dice.below(depth == 0 ? 6 : 9)) {
      case 0 -> text(depth) + equality + dice.pick(text(depth), other, "nil");
      case 1 -> dice.pick(other, integer, "nil") + equality + "nil";
      case 2 ->
          integer + dice.pick(equality, " < ", " <= ", " > ", " >= ") + dice.pick("0", "12", "-7");
      case 3 -> dice.pick("", "!") + "s.isEmpty(" + text(depth) + ")";
      case 4, 5 ->
          call(dice.pick("contains", "startsWith", "endsWith"), dice.pick(other, text(depth)));
      case 6 -> "!(" + condition(depth - 1) + ")";
      default -> condition(depth - 1) + dice.pick(" && ", " || ") + condition(depth - 1);
    };
  }

  private String call(String function, String text) {
    return "s." + function + "(" + text + ", " + dice.pick(TEXTS) + ")";
  }
}
