package io.dxtransform.cli.scan;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Says what the columns of one table, or the keys of one object, are named for.
 *
 * <p>The patterns see a name in lower case with {@code _} between its words, and only its end
 * counts: {@code phone_type} holds no phone. A {@code ~} lets a word start inside another, as in
 * {@code billingaddress}.
 */
final class NameHints {
  private static final String PEOPLE =
      "customer|cust|client|contact|employee|emp|staff|person|member|patient|student|teacher|pupil|recipient|receiver|sender|buyer|holder|owner|author|actor|personal|manager|parent_?guardian|guardian|father|mother|spouse|kin|doctor|physician|nurse|applicant|candidate|guest|passenger|visitor|donor|subscriber|payee|payer|beneficiary|reviewer|consignee|borrower|attendee|participant|resident|volunteer|worker|player|instructor|referee|witness|sibling|emergency|debtor|salesman|salesperson|agent|cashier|clerk|tenant|landlord";

  private static final String NUMBER = "_?(no|nr|num|number)";

  /** What may stand before a short word with no break, as in shipzip or lastip. */
  private static final String OWNER =
      "(ship|bill|deliv|delivery|user|post|reg|last|lastlogin|login|client|remote|source|src|from|home|work|office|mail|cust|customer|emp|member|contact|admin|smtp|db|ftp|old|new|m)?";

  /** A word after which "email" or "password" no longer names what the column holds. */
  private static final String ABOUT =
      "ids?|types?|status|state|count|date|time|at|on|by|flag|format|verif|valid|confirmed|sent|enabled?|active|opt|pref|notif|subject|body|text|html|content|message|msg|template|title|label|header|footer|signature|host|server|port|protocol|method|expir|length|policy|required|changed?|updated?|attempts|country|prefix|carrier|provider|model|os|version|url|link|uri|endpoint|name|desc|queue|log|setting|config|option|mode|level|scale|grade|frequency|currency|period|ttl|list_id|reset$|algo|smtp";

  /** These words tell also when another follows, as in phone_daytime. */
  private static final Map<SensitiveKind, Pattern> BEFORE_ONE_WORD =
      new EnumMap<>(SensitiveKind.class);

  /** What may follow the word that counts, as in phone_number_2 or ssn_encrypted. */
  private static final String ENDING =
      "(e?s)?(_?(no|nr|num|number|号码?))?s?_?[0-9]*(_(raw|plain|full|value|str|list|json|old|new|orig|original|backup|enc|encrypted|hash|hashed|digest|md5|sha[0-9]*|normalized|canonical|lower|primary|secondary|alt|alternate|alternative|other|home|work|office|business|personal|private|billing|shipping|cc|bcc|to|from|en|cn|zh|internal|external|direct|day|night|evening|main|temp|confirm|current|permanent|[0-9]+)){0,2}$";

  /** Such a column says something about an e-mail address, say, and holds none. */
  private static final Pattern SETTING =
      Pattern.compile(
          "^(is|has|can|use|show|hide|send|allow|enable|require|notify|include|force|max|min|num|count|total)_(?!.*(salary|pay|wages?|income)$)|^(max|min)_|_(by|via|per)_");

  private static final Pattern TABLE_OF_PEOPLE =
      Pattern.compile(
          "(.*_|tbl?)?("
              + PEOPLE
              + "|user|admin|people|profile|lead|child(ren)?|kid|parent|dependent|family|families)s?(_?(info|details?|data|master|profiles?|address(es)?|update|documents?))?|.*(用户|客户|员工|会员|学生)表?");
  private static final Pattern TABLE_OF_ORGANISATIONS =
      Pattern.compile(
          "compan|supplier|vendor|store|shop|org|dept|department|branch|office|warehouse|school|bank|hotel|site|location|shipper|manufacturer|brand|setting|config|template|group|server");
  private static final Pattern ABOUT_A_PERSON =
      Pattern.compile(
          "gender|sex|birth.*|.*birth|dob|ssn|surname|(first|last|nick)_?name|password|(e_?mail|mail|phone|telephone|mobile|tel)(_?(no|number|address))?");
  private static final Pattern TABLE_OF_SECRETS =
      Pattern.compile(
          "(.*_)?((api|access|auth|app|ssh|crypto|secret|signing)?_?key|.*token|secret|credential|password|reset|password_history|session|otp|captcha|vault(_items)?)s?");

  private static final Pattern SETTING_PART =
      Pattern.compile("val|text|content|label|title|descr|^name$");
  private static final Pattern TABLE_OF_PAY =
      Pattern.compile(
          "salar(y|ies)|payroll|pay_?history|payslip|wage|(staff|employee|employment)_?contract");
  private static final Pattern AMONG_PAY =
      Pattern.compile("(.*_)?(amount|bonus|allowance|gross|net|total|pay|rate)");

  private static final Map<SensitiveKind, Pattern> ANYWHERE = new EnumMap<>(SensitiveKind.class);
  private static final Map<SensitiveKind, Pattern> AMONG_PEOPLE =
      new EnumMap<>(SensitiveKind.class);
  private static final Pattern AMONG_SECRETS =
      Pattern.compile(
          "(key_|token_|session_)?(values?|val|key|hash|digest|code|data|material|payload)|selector|(hashed_)?(validator|verifier)");

  static {
    anywhere(
        SensitiveKind.EMAIL,
        "~e_?mail(_?addr(ess)?)?|mail(_?addr(ess)?|box)?|reply_?to|youxiang|correo|courriel|邮箱|电子邮件");
    anywhere(
        SensitiveKind.IP_ADDRESS,
        "ip(_?v?[46])?(_?addr(ess)?)?|~(?<!sh|z)ip_?address|(remote|client)_?(addr(ess)?|host)|forwarded_for|ip地址");
    anywhere(
        SensitiveKind.ID_NUMBER,
        "id_?card|(id|identity|identification|licen[cs]e|plate|cert|ss|ni|nhs|insurance|citizen|personal|visa|medicare)"
            + NUMBER
            + "|identity_?card|(national|citizen|gov(ernment)?|resident)_?(id(_?card)?|identifier|insurance)|ssn|soc(ial)?_?sec(urity)?|(tax(payer)?|vat|gst)_?(id|ident(ification)?|file|reg(istration)?)|(tax(payer)?|vat|gst)"
            + NUMBER
            + "|fiscal_?code|tin|itin|ein|tfn|nino|cpf|cnpj|dni|nif|curp|bsn|nric|pesel|aadhaa?r|passport(_?id)?|driv(er_?s?|ing)_?licen[cs]e|mrn|licen[cs]e_?plate|vehicle_?registration|sfzh?|shenfenzheng|身份证|证件(?=号)|护照|税号|纳税人识别号");
    anywhere(
        SensitiveKind.CARD_NUMBER,
        "(bank|credit|debit)_?card|(card|cc|acct?|account|routing)"
            + NUMBER
            + "|bank_?(account|acct?)|iban|pan|银行卡|卡号|银行账号");
    anywhere(
        SensitiveKind.PHONE,
        "~(?<!micro|head|ear|smart|\\bi)phone|mobile?|cell|tel|~telefon[eo]?|celular|dianhua|shouji|fax|msisdn|whatsapp|contact(_?(details?|info))?|~contactinfo|(sms|emergency)"
            + NUMBER
            + "|手机|电话|传真|联系方式");
    anywhere(
        SensitiveKind.POSTCODE,
        "~(post(al)?|zip)_?code|zip|postal|plz|cep|pincode|codigo_postal|code_postal|邮编|邮政编码");
    anywhere(
        SensitiveKind.ADDRESS,
        "(?![a-z]*(mac|web|url)add)(?<!(mac|web|www|url|host|server|wallet|contract|link|site|website)_?)(~address|~addr|add(?=r?_?[0-9])|~street(_?name)?)(_?(line|detail))?|(house|apartment|flat)"
            + NUMBER
            + "|~adresse|direccion|endereco|strasse|dizhi|地址|住址");
    anywhere(
        SensitiveKind.USER_NAME,
        "~user_?name|(login|logon|screen|admin|oper|operator)_?name|login(_?id)?|uname|user|usuario|operator|admin|([a-z]{2,}ed|create|update|modify|edit|sent|made|taken|written)_?(by|user|man)|creator|updater|modifier|(open|union)_?id|wechat|weixin|qq|skype|twitter|facebook|linkedin|instagram|social_?media|telegram|用户名|登录名");
    anywhere(
        SensitiveKind.NAME,
        "~(first|last|middle|given|sur|maiden|nick|fore)_?name|(full|family|(?<!file_)real|true|legal|preferred|official|birth|ship|shipping|billing|delivery|card|(f|m|l)(?=name)|"
            + PEOPLE
            + ")_?(full_?)?name|name_(first|last|middle|given|family|on_card)|(contact|sales)_?person|contact(_?(details?|info))?|(deliver|ship|bill)_?to|attn|producer|link_?man|[a-z]+_man|in_charge|author|owner|assignee|requester|requestor|reporter|approver|leader|principal|supervisor|manager|doctor|teacher|guardian|spouse|recipient|receiver|(card|account)_?holder|consignee|nick|xingming|apellido|prenom|vorname|nachname|sobrenome|姓名|昵称|联系人|收货人|收件人");
    anywhere(
        SensitiveKind.SECRET,
        "(~password|~passwd|~pwd|passphrase|passcode|pass|pw|psw)(_?(hash|digest|salt|strong|crypt|reset_?(code|key)))?|salt|~secret(_?(key|answer))?|(?<!page_)~token|jwt|credential|security_?answer|(api|private|priv|hmac|access|auth|signing|encryption|crypto|session|license|licence|activation|reset|master|app|ssh|pass|otp|totp|mfa|recovery|unsubscribe|user|security|sign|store|req|res|client|consumer|shared|aes|pay)_?key|snmp_community|sess(ion)?_?id|(auth|authorization|reset|verification|verify|activation|confirmation|recovery|backup|access|security|otp|sms|mobile|email|invite)_?code|2fa|captcha|(reset|remember|auth|login|random)_?hash|session_?(data|value)|mima|密码|密钥|令牌");
    anywhere(SensitiveKind.PIN, "pin(_code)?|cv[cv]|otp|totp");
    anywhere(
        SensitiveKind.BIRTH_DATE,
        "~birth_?(date|day|year|dt)|~(date|year|day)_?(of_?)?birth|(?<!of_)birth|born(_(on|at))?|dob|bday|b_?date|nacimiento|nascimento|naissance|geburtsdatum|生日|出生(日期|年月)");
    anywhere(
        SensitiveKind.COORDINATES,
        "~latitude|~longitude|lat|lng|lon|lat_?(lng|lon|long)|long|spatial_?location|coord(inate)?|gps|geo_?(location|point|hash)|经度|纬度|坐标");
    anywhere(
        SensitiveKind.PAY,
        "(~salary|salaries|sal|wage|(annual|monthly|yearly|household)_?income|compensation|remuneration|bonus(?=_?amount)|(base|basic|gross|net|hourly|annual|monthly|overtime)_?pay)(_(amount|rate))?|(pay|hourly)_?rate|salario|gehalt|工资|薪资|薪水|月薪|年薪");
    anywhere(
        SensitiveKind.PHOTO,
        "(avatar|portrait|selfie|headshot|head_?(img|image|pic)|(profile|user|passport|"
            + PEOPLE
            + ")_?(photo|picture|pic|image|img|icon|face))(_?(url|path|file|data|name))?|头像");

    beforeOneWord(SensitiveKind.EMAIL, "e_?mail");
    beforeOneWord(SensitiveKind.PHONE, "(tele)?phone|fax");
    beforeOneWord(SensitiveKind.SECRET, "password|passwd|secret");
    beforeOneWord(SensitiveKind.ID_NUMBER, "ssn|passport");
    beforeOneWord(SensitiveKind.PAY, "salary");

    amongPeople(
        SensitiveKind.NAME,
        "((display|short|english|chinese|local|nick|known|other|native)_?)?name(_(in_.*|en|cn|zh|local|native|kana))?|initials|alias|nombre|nome?|名字");
    amongPeople(SensitiveKind.USER_NAME, "account|handle|账号");
    amongPeople(SensitiveKind.PAY, "pay|bonus|income|commission(_?pct)?|comm|allowance");
    amongPeople(SensitiveKind.SECRET, "answer");
    amongPeople(SensitiveKind.PHONE, "extension");
    amongPeople(SensitiveKind.ID_NUMBER, "(doc|document)" + NUMBER);
    amongPeople(
        SensitiveKind.PHOTO,
        "(photo(graph)?|picture|pic|image|img|icon|face|照片)(_?(url|path|file|data))?");
  }

  private final Set<String> siblings = new HashSet<>();
  private final boolean ofPeople;
  private final boolean ofSecrets;
  private final boolean ofPay;
  private final boolean ofAddresses;

  /** The columns are all of the table's, since {@code name} beside {@code gender} is a person's. */
  NameHints(String table, Collection<String> columns) {
    String words = words(table);
    columns.forEach(column -> siblings.add(words(column)));
    ofAddresses = words.contains("addr");
    ofPay = TABLE_OF_PAY.matcher(words).find();
    ofSecrets = TABLE_OF_SECRETS.matcher(words).matches();
    ofPeople =
        TABLE_OF_PEOPLE.matcher(words).matches()
            || (!TABLE_OF_ORGANISATIONS.matcher(words).find()
                && siblings.stream().anyMatch(name -> ABOUT_A_PERSON.matcher(name).matches()));
  }

  boolean suggest(SensitiveKind kind, String column) {
    String words = words(column);
    Pattern personal = ofPeople ? AMONG_PEOPLE.get(kind) : null;
    return suggestsAnywhere(kind, words)
        || (personal != null && personal.matcher(words).matches())
        || (kind == SensitiveKind.NAME && hasContactDetails(words))
        || (ofAddresses && kind == SensitiveKind.ADDRESS && words.matches("line_?[0-9]"))
        || (ofPay && kind == SensitiveKind.PAY && AMONG_PAY.matcher(words).matches())
        // Beside a value, a key is a setting's name.
        || (kind == SensitiveKind.SECRET
            && words.equals("key")
            && siblings.stream().noneMatch(SETTING_PART.asPredicate()))
        || (ofSecrets && kind == SensitiveKind.SECRET && AMONG_SECRETS.matcher(words).matches());
  }

  /** As return_name has beside return_phone. */
  private boolean hasContactDetails(String words) {
    String prefix = StringUtils.removeEnd(words, "name");
    return !prefix.isEmpty()
        && !prefix.equals(words)
        && !TABLE_OF_ORGANISATIONS.matcher(prefix).find()
        && Stream.of("phone", "mobile", "tel", "email")
            .map(prefix::concat)
            .anyMatch(siblings::contains);
  }

  static boolean suggestsAnywhere(SensitiveKind kind, String name) {
    String words = words(name);
    Pattern pattern = ANYWHERE.get(kind);
    Pattern earlier = BEFORE_ONE_WORD.get(kind);
    return ((pattern != null && pattern.matcher(words).find())
            || (earlier != null && earlier.matcher(words).find()))
        && !SETTING.matcher(words).find();
  }

  /** The kind of all that stands under a key, as under "address" in JSON. Or null. */
  static @Nullable SensitiveKind ofObject(String key, Set<String> members) {
    if (key.equalsIgnoreCase("name")
        && members.stream()
            .anyMatch(member -> suggestsAnywhere(SensitiveKind.NAME, "name_" + member))) {
      return SensitiveKind.NAME;
    }
    // A "user", an "owner" or a "contact" has a name, but also an id and a plan.
    return Arrays.stream(SensitiveKind.values())
        .filter(
            kind ->
                kind != SensitiveKind.USER_NAME
                    && kind != SensitiveKind.NAME
                    && !words(key).contains("contact")
                    && suggestsAnywhere(kind, key))
        .findFirst()
        .orElse(null);
  }

  /** "parent1IPAddress2" becomes "parent_ip_address2". */
  static String words(String name) {
    return name.replaceAll(
            "(?<=[a-z])[0-9]+_?(?=[A-Za-z]{2})|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[- .]",
            "_")
        .replace("__", "_")
        .toLowerCase(Locale.ROOT);
  }

  private static void anywhere(SensitiveKind kind, String lastWords) {
    ANYWHERE.put(
        kind,
        Pattern.compile(
            "(?<![a-z])" + OWNER + "(" + lastWords.replace("~", "[a-z]*") + ")" + ENDING));
  }

  private static void beforeOneWord(SensitiveKind kind, String words) {
    BEFORE_ONE_WORD.put(
        kind, Pattern.compile("(?<![a-z])(" + words + ")_(?!" + ABOUT + ")[a-z0-9]+$"));
  }

  private static void amongPeople(SensitiveKind kind, String names) {
    AMONG_PEOPLE.put(kind, Pattern.compile("(" + names + ")_?[0-9]*"));
  }
}
