package io.dxtransform.detect;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Finds personal data in one pass over a text. It is immutable.
 *
 * <p>The time is linear in the text's length: a search for an e-mail address ends at the next or
 * previous {@code @}, and every other search reads a bounded number of characters.
 */
public final class Detector {
  public static final Detector ALL = new Detector(EnumSet.allOf(DetectedKind.class));

  private final Set<DetectedKind> kinds = EnumSet.noneOf(DetectedKind.class);

  public Detector(Set<DetectedKind> kinds) {
    this.kinds.addAll(kinds);
  }

  /** What the text holds of this detector's kinds, in order and without overlap. */
  public List<Detection> find(CharSequence value) {
    FoldedText text = new FoldedText(value);
    List<Detection> found = new ArrayList<>();
    DigitGroups groups = null;
    for (int at = 0, length = value.length(); at < length; ) {
      char c = text.at(at);
      int next = at + 1;
      Detection detection = null;
      if (c == '@') {
        detection = kinds.contains(DetectedKind.EMAIL) ? EmailAddresses.around(text, at) : null;
      } else if (c == ':') {
        detection = Ipv6Addresses.around(text, at);
      } else if (FoldedText.isDigit(c)) {
        groups = groups == null ? new DigitGroups(text) : groups;
        detection = PersonalNumbers.startingAt(text, at, groups);
        next = text.skipDigits(at);
      }
      if (detection != null) {
        // One that is not wanted is skipped too, or a part of a card would pass for a phone.
        next = Math.max(next, detection.end);
        if (kinds.contains(detection.kind)) {
          merge(detection, found);
        }
      }
      at = next;
    }
    return found;
  }

  /** In {@code 13812345678@qq.com}, the address takes the place of the phone found before it. */
  private static void merge(Detection detection, List<Detection> found) {
    int start = detection.start;
    while (!found.isEmpty() && found.get(found.size() - 1).end > start) {
      start = Math.min(start, found.remove(found.size() - 1).start);
    }
    found.add(
        start == detection.start ? detection : new Detection(detection.kind, start, detection.end));
  }
}
