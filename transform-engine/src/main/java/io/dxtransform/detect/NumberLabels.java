package io.dxtransform.detect;

import static io.dxtransform.detect.FoldedText.isLatinLetter;

import org.jspecify.annotations.Nullable;

/** Reads the words that say what the number after them is, as in "my phone number is 91234567". */
final class NumberLabels {
  private static final String[] PHONE = {
    "phone",
    "telephone",
    "cellphone",
    "tel",
    "mobile",
    "cell",
    "fax",
    "call",
    "whatsapp",
    "电话",
    "手机",
    "传真"
  };
  private static final String[] CARD = {"card", "visa", "mastercard", "amex", "iban", "卡"};
  private static final String[] ID = {
    "ssn",
    "social security",
    "passport",
    "tax id",
    "national id",
    "id card",
    "cpf",
    "身份证",
    "证件",
    "护照"
  };
  private static final String[] FILLERS = {
    "number", "no", "nr", "is", "me", "us", "at", "on", "号码", "号", "是", "为"
  };
  private static final String[] VERSION = {"v", "ver", "version", "版本"};

  private static final int MAX_FILLERS = 2;
  private static final int MAX_PUNCTUATION = 5;

  private NumberLabels() {}

  static @Nullable DetectedKind before(FoldedText text, int number) {
    int end = skipPunctuation(text, number);
    for (int fillers = 0; fillers < MAX_FILLERS; fillers++) {
      int filler = wordBefore(text, end, FILLERS);
      end = filler == 0 ? end : skipPunctuation(text, end - filler);
    }
    if (wordBefore(text, end, ID) > 0) {
      return DetectedKind.ID;
    } else if (wordBefore(text, end, PHONE) > 0) {
      return DetectedKind.PHONE;
    }
    return wordBefore(text, end, CARD) > 0 ? DetectedKind.CARD : null;
  }

  static boolean isVersion(FoldedText text, int number) {
    return wordBefore(text, skipPunctuation(text, number), VERSION) > 0;
  }

  private static int skipPunctuation(FoldedText text, int from) {
    int end = from;
    while (from - end < MAX_PUNCTUATION && " :=#.\"'_->".indexOf(text.at(end - 1)) >= 0) {
      end--;
    }
    return end;
  }

  /** The length of the one of these words that ends here, or 0. "Hotel" does not end in "tel". */
  private static int wordBefore(FoldedText text, int end, String[] words) {
    char last = Character.toLowerCase(text.at(end - 1));
    for (String word : words) {
      if (word.charAt(word.length() - 1) == last
          && text.hasBefore(end, word)
          && !(isLatinLetter(last) && isLatinLetter(text.at(end - word.length() - 1)))) {
        return word.length();
      }
    }
    return 0;
  }
}
