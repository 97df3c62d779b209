package io.dxtransform.cli;

import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The kinds of personal data that a scan looks for. Where two fit a column, the first wins. */
enum SensitiveKind {
  EMAIL(
      "e-mail",
      "\"preset\": \"email\"",
      "e_?mail(_?addr(ess)?)?|mail|(电子)?邮箱|电子邮件",
      whole("[^@\\s]{0,63}" + Regexes.EMAIL)),
  ID_NUMBER(
      "ID number",
      // The idCard preset suits 18 digits. It would cover all of an SSN.
      "\"keepLast\": 4",
      "id_?(card|no|number)|identity_?(card|no|number)|national_?id|cert_?no"
          + "|ssn(_(raw|plain|full|text|value))?|ss_?(no|num|number)|soc(ial)?_?sec(urity)?"
          + "|tax(payer)?_?(id|no|number)|passport|sfzh?|身份证|证件(?=号)|护照",
      whole("[0-9]{3}([- ])[0-9]{2}\\1[0-9]{4}").or(CheckDigits::isResidentId)),
  CARD_NUMBER(
      "card number",
      "\"preset\": \"bankCard\"",
      "(bank|credit|debit)_?card|(card|cc)_?(no|num|number)|bank_?account|iban|银行卡|卡号",
      CheckDigits::isCardNumber),
  PHONE(
      "phone",
      "\"preset\": \"phone\"",
      "(tele|cell|mobile|home|work)?phone|mobile|tel|fax|msisdn|手机|电话",
      whole(Regexes.PHONE)),
  ADDRESS(
      "address",
      "",
      "(?<!(ip|ipv4|ipv6|mac|web|url|host|remote|client|server)_?)"
          + "(addr(ess)?|street)(_?line)?|地址|住址",
      anywhere(Regexes.ADDRESS)),
  NAME(
      "name",
      "\"preset\": \"name\"",
      "(first|last|middle|full|given|family|sur|maiden|real|true|nick|"
          + Regexes.PEOPLE
          + ")_?name|姓名|联系人|收货人",
      whole(Regexes.NAME)),
  SECRET(
      "secret",
      "",
      "(password|passwd|pwd)(_?hash)?|secret(_?key)?|(api|private)_?key|(access|refresh|auth)_?token"
          + "|cv[cv]|密码",
      value -> false),
  FREE_TEXT("personal data in text", "", "(?!)", anywhere(Regexes.IN_TEXT));

  private static final Pattern IN_TEXT = Pattern.compile(Regexes.IN_TEXT);

  private static final Pattern TABLE_OF_PEOPLE =
      Pattern.compile("(.*_)?(" + Regexes.PEOPLE + "|user|people)s?(_info)?");

  final String label;

  /** The members of the {@code dx_mask} parameter that suits this kind, as JSON. */
  final String mask;

  private final Pattern columnName;
  private final Predicate<String> content;

  SensitiveKind(String label, String mask, String lastWords, Predicate<String> content) {
    this.label = label;
    this.mask = mask;
    this.content = content;
    // Only the end of a name counts: phone_type holds no phone.
    columnName = Pattern.compile("(?<![a-z])(" + lastWords + ")_?(no|num|number|号码?)?_?[0-9]*$");
  }

  boolean matchesName(String table, String column) {
    String words = words(column);
    return columnName.matcher(words).find()
        || (this == NAME
            && words.equals("name")
            && TABLE_OF_PEOPLE.matcher(words(table)).matches());
  }

  boolean matchesValue(String value) {
    return content.test(value);
  }

  /** Whether enough of the sampled values match to flag a column. */
  boolean hasEnoughMatches(int matches, int sampled) {
    // One long number in ten passes a check digit by chance, but text holds no e-mail by chance.
    return matches > 0 && (this == FREE_TEXT || matches * 2 >= sampled);
  }

  /** Whether an e-mail address, mobile number or SSN in a raw value is still whole in another. */
  static boolean survives(String raw, String shown) {
    Matcher found = IN_TEXT.matcher(StringUtils.left(raw, ColumnSample.CHARACTERS_READ));
    while (found.find()) {
      if (shown.contains(found.group())) {
        return true;
      }
    }
    return false;
  }

  boolean canBeNumeric() {
    return this == PHONE || this == ID_NUMBER || this == CARD_NUMBER;
  }

  private static String words(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])|[- ]", "_").toLowerCase(Locale.ROOT);
  }

  private static Predicate<String> whole(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return value -> pattern.matcher(value).matches();
  }

  private static Predicate<String> anywhere(String regex) {
    return Pattern.compile(regex).asPredicate();
  }

  /** Regular expressions. Their repeats are bounded, so that no value takes long. */
  private static final class Regexes {
    static final String EMAIL =
        "[\\p{L}0-9._%+-]@[\\p{L}0-9-]{1,63}(\\.[\\p{L}0-9-]{1,63}){0,5}\\.\\p{L}{2,24}";
    static final String MOBILE = "1[3-9][0-9]{9}";

    // The whole of an e-mail address's first part matches, so that a masked one differs.
    static final String IN_TEXT =
        "(?<![\\p{L}0-9._%+-])[\\p{L}0-9._%+-]{0,200}"
            + EMAIL
            + "|(?<![0-9A-Za-z])"
            + MOBILE
            + "(?![0-9A-Za-z])"
            + "|(?<![0-9A-Za-z-])[0-9]{3}-[0-9]{2}-[0-9]{4}(?![0-9A-Za-z-])"
            + "|(?i:\\bssn)\\W{1,5}[0-9]{9}(?![0-9])";

    // A bare run of digits is a phone only in the shape of a Chinese mobile number.
    static final String PHONE =
        MOBILE
            + "|\\+[1-9]([ ().-]{0,2}[0-9]){7,14}"
            + "|(1[ .-]?)?(\\([0-9]{3}\\) ?|[0-9]{3}[ .-])[0-9]{3,4}[ .-][0-9]{4}"
            + "|0[0-9]{2,3}[ -][0-9]{7,8}";

    static final String ADDRESS =
        "(?i)^[0-9]{1,6}[a-z]?,? .{1,60}\\b(street|st|road|rd|avenue|ave|lane|ln|drive|dr|way"
            + "|boulevard|blvd|place|court|parkway)\\b|[省市区县].{1,30}[路街道巷村].{0,20}[0-9]";

    static final String PEOPLE =
        "customer|cust|client|contact|employee|emp|staff|person|member|patient|student|teacher"
            + "|recipient|receiver|buyer|holder";

    // The commonest Chinese surnames and English given names.
    static final String NAME =
        "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛]"
            + "\\p{IsHan}{1,2}"
            + "|(?i:james|john|robert|michael|william|david|richard|joseph|thomas|charles|chris"
            + "|christopher|daniel|matthew|anthony|mark|steven|paul|andrew|kevin|brian|george|peter"
            + "|jack|bob|tom|mike|mary|patricia|jennifer|linda|elizabeth|barbara|susan|jessica|sarah"
            + "|karen|nancy|lisa|margaret|sandra|emily|michelle|carol|laura|anna|emma|alice|jane"
            + "|maria|helen|olivia)( [\\p{L}.'-]{1,30}){0,3}";
  }
}
