package io.dxtransform.step.json;

import java.util.BitSet;

/** Copies a JSON text with changes, which must come in the order of the text and not overlap. */
public final class JsonEditor {
  private final JsonIndex json;
  private final StringBuilder out;
  private int copied;
  private boolean renamed;

  public JsonEditor(JsonIndex json) {
    this.json = json;
    out = new StringBuilder(json.text.length());
  }

  private StringBuilder cut(int from, int to) {
    out.append(json.text, copied, from);
    copied = to;
    return out;
  }

  /** Puts JSON in a value's place. */
  public void replace(int node, String literal) {
    cut(json.start(node), json.end(node)).append(literal);
  }

  public void replaceByString(int node, String string) {
    JsonStrings.quote(string, cut(json.start(node), json.end(node)));
  }

  public void rename(int node, String key) {
    JsonStrings.quote(key, cut(json.memberStart(node), json.keyEnd(node)));
    renamed = true;
  }

  /** Whether a key has changed, so that the keys may be out of order or occur twice. */
  public boolean hasRenamed() {
    return renamed;
  }

  /** Removes a member or an element with one of its commas. The root becomes null. */
  public void remove(int node) {
    int parent = json.parent(node);
    if (parent < 0) {
      replace(node, "null");
      return;
    }
    int start = json.memberStart(node);
    int next = json.after(node);
    // An earlier removal of the first kind has skipped to this one's start.
    if (node == parent + 1 || copied == start) {
      cut(start, next < json.after(parent) ? json.memberStart(next) : json.end(node));
    } else {
      cut(json.text.lastIndexOf(',', start - 1), json.end(node));
    }
  }

  /** Removes all but these values and what holds them. A root that is a container stays. */
  public void keepOnly(BitSet kept) {
    for (int node = json.isContainer(0) && !kept.get(0) ? 1 : 0, next = -1; node < json.size(); ) {
      next = next >= node ? next : nextKept(kept, node);
      if (next >= json.after(node)) {
        remove(node);
      }
      node = next > node && next < json.after(node) ? node + 1 : json.after(node);
    }
  }

  private int nextKept(BitSet kept, int from) {
    int next = kept.nextSetBit(from);
    return next < 0 ? json.size() : next;
  }

  public String finish() {
    return copied == 0 ? json.text : cut(json.text.length(), json.text.length()).toString();
  }
}
