package io.dxtransform.step.json;

import java.util.BitSet;
import java.util.List;

/** A parsed JSONPath. Where an object has a key twice, it finds both values. Immutable. */
public final class JsonPathQuery {
  /** Chooses among the members of an object, or the elements of an array. */
  interface Selector {
    boolean selects(JsonIndex json, int child, int position);
  }

  /** One step down, such as {@code .a}, {@code [0]} or {@code ..a}. */
  static final class Segment {
    private final boolean anyDepth;
    private final Selector selector;

    Segment(boolean anyDepth, Selector selector) {
      this.anyDepth = anyDepth;
      this.selector = selector;
    }

    private BitSet apply(JsonIndex json, int root, BitSet parents) {
      BitSet found = new BitSet();
      for (int bit = parents.nextSetBit(0); bit >= 0; ) {
        int end = anyDepth ? json.after(root + bit) : root + bit + 1;
        for (int parent = root + bit; parent < end; parent++) {
          int position = 0;
          for (int child = parent + 1; child < json.after(parent); child = json.after(child)) {
            if (selector.selects(json, child, position++)) {
              found.set(child - root);
            }
          }
        }
        bit = parents.nextSetBit(end - root);
      }
      return found;
    }
  }

  private final Segment[] segments;

  JsonPathQuery(List<Segment> segments) {
    this.segments = segments.toArray(new Segment[0]);
  }

  /** Throws IllegalArgumentException, with the cause, for anything that it does not understand. */
  public static JsonPathQuery parse(String path) {
    return new JsonPathParser(path).whole();
  }

  /** The values found from a root. Each bit counts from that root's number. */
  public BitSet find(JsonIndex json, int root) {
    BitSet found = new BitSet();
    found.set(0);
    for (Segment segment : segments) {
      found = segment.apply(json, root, found);
    }
    return found;
  }
}
