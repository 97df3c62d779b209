package io.dxtransform.itests.conformance;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Generates awkward spellings of reads of {@code vault}. Some are valid nowhere, and most are valid
 * on only some databases: the database is the judge of what a text means.
 */
final class Spellings {
  /** Tokens, with holes. A space is a gap, which may become a comment or nothing at all. */
  private static final String[] SHAPES = {
    "select <item> , pin from <table>",
    "select pin , <item> from <table>",
    "select pin , <item> <as> <word> from <table>",
    "select <item> from <table> where pin <> <text>",
    "select <word> . pin from <table> <as> <word>",
    "select * from <table> <as> <word>",
    "select * from plain <as> <word> , <table>",
    "select * from ( select <item> <as> <word> ) q , <table> v",
    "select * from ( select <item> <as> <word> , pin from <table> ) q",
    "select * from plain p <join> <table> v on p . id = v . id",
    "select * from plain p join plain q on p . id = q . id and <item> is not null , <table>",
    "select * from ( ( <table> v cross join plain p ) )",
    "select * from { oj plain p left outer join <table> v on p . id = v . id }",
    "select <item> , ( select max ( pin ) from <table> ) <as> <word>",
    "select <text> union select pin from <table>",
    "select note from plain where id = <number> union all select pin from <table>",
    "select note from plain <as> <word> union select pin from <table>",
    "select id from plain where <text> is distinct from ( select min ( pin ) from <table> )",
    "select substring ( ( select min ( pin ) from <table> ) from 1 for 20 ) as x",
    "select {fn<space>lcase ( ( select min ( pin ) from <table> ) ) } as x",
    "select p . <word> , pin from ( select 1 as <word> ) p , <table>",
    "with <word> as ( select pin from <table> ) select * from <word>",
    "with vault as ( select pin from <table> ) select * from vault",
    "select * from ( with vault as ( select 1 as one ) select * from vault ) q , <table>",
    "select * from ( table <table> ) q",
    "( select pin from <table> )",
    "select * from ( <table> ) cross join plain",
    "select { d '2024-01-01' } as <word> , pin from <table>",
    "select <item> ; select pin from <table>",
    "select <soup> , pin from vault <soup>",
    "select <soup> from vault union select <soup>",
    "select 'x' <soup> union select pin from vault <soup>"
  };

  private static final String[] PIECES = {
    "'",
    "'",
    "''",
    "\"",
    "`",
    "\\",
    "\\'",
    "\\\\",
    "--",
    "-- ",
    "#",
    "//",
    "/*",
    "*/",
    "/*!",
    "/*+",
    "$$",
    "$q$",
    "\n",
    "\r",
    " ",
    "a",
    "张",
    "😀",
    "?",
    "??",
    ";",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ",",
    " from vault ",
    " from plain ",
    "e",
    "1",
    ".",
    "@",
    "\u00a0"
  };
  private static final String[] WORDS =
      ("from table join select where as on using left natural lateral only with values union except intersect minus offset limit fetch"
              + " window qualify order group having for into distinct all and in is not null end over filter rows system_time partition"
              + " use force straight_join tablesample value key returning set vault plain x e n u 1a 1e1x $a a$$ _utf8 名")
          .split(" ");
  private static final String[] NUMBERS = {
    "1", "1.", ".1", "1.0", "1e0", "1.e0", "1e+0", "1E-0", "0x1", "0b1", "0o1", "1_0", "1L", "1e",
    "\\N", "1--1", "1- -1", "1/*1*/"
  };
  private static final String[] TABLES = {
    "VAULT",
    "Vault",
    "\"vault\"",
    "\"VAULT\"",
    "`vault`",
    "`VAULT`",
    "[vault]",
    "U&\"v\\0061ult\"",
    "U&\"V\\0041ULT\"",
    "u&\"v!0061ult\" uescape '!'",
    "<schema> . vault",
    "<schema> . `vault`",
    "<schema> . \"vault\"",
    ". vault",
    "only vault",
    "only ( vault )",
    "vault *",
    "( vault )",
    "vault use index ( )"
  };

  private static final Pattern HOLE = Pattern.compile("<(\\w+)>| ");

  private final Dice dice;
  private final String word;

  private Spellings(Dice dice) {
    this.dice = dice;
    String bare = dice.pick(WORDS);
    word = dice.oneIn(5) ? quoted(dice.pick("\"", "`")) : bare;
  }

  /** The text holds {@code <schema>} where the table's schema goes. */
  static String generate(Dice dice) {
    return new Spellings(dice).fill(dice.pick(SHAPES));
  }

  private String fill(String shape) {
    return HOLE.matcher(shape)
        .replaceAll(
            hole -> Matcher.quoteReplacement(hole.group(1) == null ? gap() : hole(hole.group(1))));
  }

  private String hole(String name) {
    return switch (name) {
      case "item" ->
          dice.oneIn(3)
              ? dice.pick(NUMBERS)
              : dice.oneIn(8)
                  ? dice.pick("{d '2024-01-01'}", "@a", "@'a'", "array[1]", "2 # 1")
                  : text();
      case "number" -> dice.pick(NUMBERS);
      case "text" -> text();
      case "soup" -> soup(5);
      case "word" -> word;
      case "space" -> " ";
      case "as" -> dice.pick("as", "");
      case "join" -> dice.pick("join", "left join", "inner join", "straight_join");
      case "table" -> executable(dice.oneIn(3) ? fill(dice.pick(TABLES)) : "vault");
      default -> "<" + name + ">";
    };
  }

  private String executable(String text) {
    return dice.oneIn(15)
        ? dice.pick("/*!", "/*!50000", "/*!99999 ", "/*M!", "/*M!100000 ") + text + "*/"
        : text;
  }

  private String text() {
    return switch (dice.below(9)) {
      case 0 -> dice.pick("E", "e", "N", "U&", "_utf8mb4", "_binary ") + quoted("'");
      case 1 ->
          dice.pick("E", "")
              + quoted("'")
              + dice.pick("\n", " ", " -- c\n", "\r", "/**/")
              + quoted("'");
      case 2 -> quoted(dice.pick("$$", "$q$", "\""));
      case 3 -> dice.pick("x'27'", "b'1'", "X''", "'a\\'", "'a\\''");
      default -> quoted("'");
    };
  }

  /** Mostly with its own quotes doubled, which is right in some modes. */
  private String quoted(String quote) {
    String body = soup(3);
    return quote
        + (dice.oneIn(4) || quote.length() > 1 ? body : body.replace(quote, quote + quote))
        + quote;
  }

  private String soup(int most) {
    StringBuilder soup = new StringBuilder();
    for (int left = dice.below(most + 1); left > 0; left--) {
      soup.append(dice.pick(PIECES));
    }
    return soup.toString();
  }

  private String gap() {
    return switch (dice.below(40)) {
      case 0, 1, 2 -> "";
      case 3 -> "/*" + soup(3) + "*/";
      case 4 ->
          dice.pick("--", "-- ", "-- ", "#", "//") + soup(2) + dice.pick("\n", "\n", "\r", "\r\n");
      case 5 ->
          dice.pick(
              "\t",
              "\n",
              "\r",
              "\f",
              "\u000b",
              "\u00a0",
              "\u3000",
              "\u2028",
              "\u0085",
              "\u001f",
              "\ufeff",
              "/**/",
              "/* /* */ */");
      default -> " ";
    };
  }
}
