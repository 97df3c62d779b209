package io.dxtransform.cli.scan;

import io.dxtransform.detect.DetectedKind;
import io.dxtransform.detect.Detection;
import io.dxtransform.detect.Detector;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Says what a value looks like. Each repeat in its patterns is bounded, so no value takes long. */
final class ValueShapes {
  private static final int LONGEST_SHAPE = 200;

  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)^[0-9]{1,6}[a-z]?,? .{1,60}\\b(street|st|road|rd|avenue|ave|lane|ln|drive|dr|way"
              + "|boulevard|blvd|place|court|parkway)\\b|^.{0,20}[省市区县].{1,30}[路街道巷村].{0,20}[0-9].{0,20}$");

  // The commonest Chinese surnames and English given names.
  private static final Pattern NAME =
      Pattern.compile(
          "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛]"
              + "\\p{IsHan}{1,2}"
              + "|(?i:james|john|robert|michael|william|david|richard|joseph|thomas|charles|chris"
              + "|christopher|daniel|matthew|anthony|mark|steven|paul|andrew|kevin|brian|george|peter"
              + "|jack|bob|tom|mike|mary|patricia|jennifer|linda|elizabeth|barbara|susan|jessica|sarah"
              + "|karen|nancy|lisa|margaret|sandra|emily|michelle|carol|laura|anna|emma|alice|jane"
              + "|maria|helen|olivia)( [\\p{L}.'-]{1,30}){0,3}");

  /** A password hash, a private key, a JWT, a well-known API key, or a URL with a password. */
  private static final Pattern SECRET =
      Pattern.compile(
          "^(\\{\\w{1,10}})?\\$(2[abxy]|argon2\\w{1,2}|scrypt|pbkdf2[\\w-]{0,10}|[156PH])\\$\\S{20}|^pbkdf2_\\w{1,10}\\$"
              + "|PRIVATE KEY-----|\\beyJ[\\w-]{10,200}\\.eyJ|\\b(AKIA[A-Z0-9]{16}|[sr]k_live_\\w{10}|gh[pos]_\\w{30})"
              + "|://[^\\s:/@]{1,64}:[^\\s/@]{1,64}@");

  private static final Pattern SWITCH =
      Pattern.compile("(?i)-?[0-9]|[ynft]|yes|no|true|false|on|off|null|none|enabled|disabled");

  private ValueShapes() {}

  /** The kind that the whole value has the shape of, given what was found in it. Or null. */
  static @Nullable SensitiveKind of(String value, List<Detection> found) {
    if (found.size() == 1 && found.get(0).start == 0 && found.get(0).end == value.length()) {
      return of(found.get(0).kind);
    } else if (SECRET.matcher(value).find()) {
      return SensitiveKind.SECRET;
    } else if (value.length() > LONGEST_SHAPE) {
      return null;
    } else if (ADDRESS.matcher(value).find()) {
      return SensitiveKind.ADDRESS;
    }
    return NAME.matcher(value).matches() ? SensitiveKind.NAME : null;
  }

  private static SensitiveKind of(DetectedKind kind) {
    switch (kind) {
      case EMAIL:
        return SensitiveKind.EMAIL;
      case PHONE:
        return SensitiveKind.PHONE;
      case CARD:
        return SensitiveKind.CARD_NUMBER;
      case ID:
        return SensitiveKind.ID_NUMBER;
      default:
        return SensitiveKind.IP_ADDRESS;
    }
  }

  /**
   * What the detectors find, less the numbers in paths and URLs. Those are nearly always file
   * names, servers or versions, and one of them would be enough to flag a column.
   */
  static List<Detection> detect(String text) {
    List<Detection> found = Detector.ALL.find(text);
    found.removeIf(each -> each.kind != DetectedKind.EMAIL && isInPath(text, each));
    return found;
  }

  private static boolean isInPath(String text, Detection number) {
    boolean bare = StringUtils.isNumeric(text.substring(number.start, number.end));
    return (bare || number.kind == DetectedKind.IP)
        && number.start > 0
        && "/_-.".indexOf(text.charAt(number.start - 1)) >= 0;
  }

  /** Whether it is a setting's yes or no. */
  static boolean isSwitch(String value) {
    return SWITCH.matcher(value).matches();
  }
}
