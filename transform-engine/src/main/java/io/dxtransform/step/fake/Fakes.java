package io.dxtransform.step.fake;

import static io.dxtransform.step.fake.Template.concat;
import static io.dxtransform.step.fake.Template.digits;
import static io.dxtransform.step.fake.Template.either;
import static io.dxtransform.step.fake.Template.number;
import static io.dxtransform.step.fake.Template.oneOf;
import static io.dxtransform.step.fake.Template.text;

import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The template of each kind of fake. A change to any of them changes what users have stored. */
public final class Fakes {
  /** 64 bits, five to a character. They keep e-mail addresses and user names unique. */
  private static final int IDENTIFIER_LENGTH = 13;

  private static final String BASE_32 = "abcdefghijklmnopqrstuvwxyz234567";

  /** RFC 2606 reserves these, so no mail reaches a person. */
  private static final String[] DOMAINS = {"@example.com", "@example.net", "@example.org"};

  private static final String SHORT_DOMAIN = "@x.test";

  private Fakes() {}

  /** The shortest column in which fakes of a kind stay unique, or 1 if they need not. */
  public static int leastWidth(String kind) {
    if (kind.equals("email")) {
      return IDENTIFIER_LENGTH + SHORT_DOMAIN.length();
    }
    return kind.equals("username") ? IDENTIFIER_LENGTH : 1;
  }

  /** Unique kinds fit the width. The others may have to be cut. */
  public static Template template(String kind, String locale, int width) {
    switch (kind) {
      case "email":
        int room = width - DOMAINS[0].length();
        return room >= IDENTIFIER_LENGTH
            ? concat(login(".", room), oneOf(DOMAINS))
            : concat(login(".", width - SHORT_DOMAIN.length()), text(SHORT_DOMAIN));
      case "username":
        return login("_", width);
      default:
        return locale.equals("zh-CN") ? chinese(kind) : english(kind, width);
    }
  }

  /** As much of a first name as fits before the identifier. */
  private static Template login(String separator, int width) {
    int room = width - IDENTIFIER_LENGTH - separator.length();
    Template name =
        room <= 0
            ? text("")
            : concat(
                either(
                    lowerCase(WordLists.EN_MALE_NAMES, room),
                    lowerCase(WordLists.EN_FEMALE_NAMES, room)),
                text(separator));
    return (draws, out) -> {
      name.append(draws, out);
      long bits = draws.identifier();
      for (int i = 0; i < IDENTIFIER_LENGTH; i++, bits >>>= 5) {
        out.append(BASE_32.charAt((int) (bits & 31)));
      }
    };
  }

  private static Template lowerCase(WordLists list, int width) {
    return oneOf(
        Arrays.stream(list.words())
            .map(word -> StringUtils.left(word, width).toLowerCase(Locale.ROOT))
            .toArray(String[]::new));
  }

  private static Template word(WordLists list) {
    return oneOf(list.words());
  }

  private static Template english(String kind, int width) {
    Template first = either(word(WordLists.EN_MALE_NAMES), word(WordLists.EN_FEMALE_NAMES));
    Template last = word(WordLists.EN_LAST_NAMES);
    Template space = text(" ");
    switch (kind) {
      case "name":
        return concat(first, space, last);
      case "firstName":
        return first;
      case "lastName":
        return last;
      case "phone":
        // Hardly any number of the exchange 555 is in use.
        Template dash = text(width >= "200-555-0100".length() ? "-" : "");
        return concat(number(2, 9), number(0, 8), digits(1), dash, text("555"), dash, digits(4));
      case "address":
        return concat(number(1, 9999), space, last, space, word(WordLists.EN_STREET_SUFFIXES));
      case "city":
        return either(
            concat(word(WordLists.EN_CITY_PREFIXES), space, first),
            concat(last, word(WordLists.EN_CITY_SUFFIXES)));
      case "postcode":
        return number(10_000, 99_999);
      default:
        Template form = oneOf(" Inc", " LLC", " Ltd", " Group", " and Sons");
        return either(concat(last, form), concat(last, text("-"), last, form));
    }
  }

  private static Template chinese(String kind) {
    Template first = word(WordLists.ZH_FIRST_NAMES);
    Template last = word(WordLists.ZH_LAST_NAMES);
    Template city = word(WordLists.ZH_CITIES);
    switch (kind) {
      case "name":
        return concat(last, first);
      case "firstName":
        return first;
      case "lastName":
        return last;
      case "phone":
        return concat(word(WordLists.ZH_MOBILE_PREFIXES), digits(8));
      case "address":
        return concat(
            city, text("市"), first, oneOf("路", "街", "巷", "大道"), number(1, 999), text("号"));
      case "city":
        return city;
      case "postcode":
        return number(100_000, 859_999);
      default:
        return concat(city, first, oneOf("科技", "贸易", "实业", "传媒", "物流", "建设"), text("有限公司"));
    }
  }
}
