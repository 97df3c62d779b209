package io.dxtransform.calcite.run;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An inner or outer join that indexes only its smaller input, in memory or on disk. It reads the
 * input that the planner expects to be smaller first. If that one ends soon, its keys go to the
 * other's source. If not, both are read in turns until one ends.
 */
public final class HashJoin implements Operator {
  /** The most values of one column that are sent to a source. */
  public static final int MAX_KEYS = 10_000;

  /** One input. */
  public static final class JoinSide {
    private final Operator input;
    private final int start;
    private final int width;
    private final boolean preserved;
    private final List<Expr> keys = new ArrayList<>();
    private final List<Integer> keySlots = new ArrayList<>();

    /**
     * Describes an input.
     *
     * @param start where its values go in a joined row
     * @param preserved whether its rows that match nothing are in the result
     */
    public JoinSide(Operator input, int start, int width, boolean preserved) {
      this.input = input;
      this.start = start;
      this.width = width;
      this.preserved = preserved;
    }

    /** Adds this side of an equality, with its slot if it is a plain column, or else -1. */
    public void addKey(Expr key, int slot) {
      keys.add(key);
      keySlots.add(slot);
    }

    private ScanHints ownHints(ScanHints hints) {
      return hints.unlimited().through(slot -> slot < start + width ? slot - start : -1);
    }
  }

  private final JoinSide first;
  private final JoinSide second;
  private final Expr condition;

  /** The condition is what must hold of a joined row besides the equal keys. */
  public HashJoin(JoinSide first, JoinSide second, Expr condition) {
    this.first = first;
    this.second = second;
    this.condition = condition;
  }

  @Override
  public RowStream open(QueryContext context, ScanHints hints) throws SQLException {
    RowBuffer firsts = new RowBuffer(context);
    RowStream firstRows = first.input.open(context, first.ownHints(hints));
    boolean more = true;
    while (more && firsts.size() <= MAX_KEYS) {
      more = move(firstRows, firsts);
    }
    if (!more) {
      firstRows.close();
      boolean noMatches = firsts.size() == 0 && !second.preserved;
      RowStream probes =
          noMatches ? () -> null : second.input.open(context, withKeys(hints, firsts, context));
      return new Probe(first, firsts, second, probes, context);
    }
    RowBuffer seconds = new RowBuffer(context);
    RowStream secondRows = second.input.open(context, second.ownHints(hints));
    while (move(secondRows, seconds)) {
      if (seconds.size() > firsts.size() && !move(firstRows, firsts)) {
        firstRows.close();
        return new Probe(first, firsts, second, resume(seconds, secondRows), context);
      }
    }
    secondRows.close();
    return new Probe(second, seconds, first, resume(firsts, firstRows), context);
  }

  private static boolean move(RowStream from, RowBuffer to) throws SQLException {
    @Nullable Object[] row = from.next();
    if (row != null) {
      to.add(row);
    }
    return row != null;
  }

  private static RowStream resume(RowBuffer read, RowStream rest) {
    RowStream all =
        () -> {
          @Nullable Object[] row = read.next();
          if (row != null) {
            return row;
          }
          read.close();
          return rest.next();
        };
    return all.closing(read).closing(rest);
  }

  private ScanHints withKeys(ScanHints hints, RowBuffer firsts, QueryContext context)
      throws SQLException {
    ScanHints narrowed = second.ownHints(hints);
    List<@Nullable Object[]> rows = firsts.inMemory();
    if (rows == null || second.preserved) {
      return narrowed;
    }
    for (int i = 0; i < second.keys.size(); i++) {
      if (second.keySlots.get(i) >= 0) {
        Set<Object> values = new LinkedHashSet<>();
        for (@Nullable Object[] row : rows) {
          Object value = first.keys.get(i).eval(row, context);
          if (value != null) {
            values.add(value);
          }
        }
        narrowed = narrowed.with(second.keySlots.get(i), values);
      }
    }
    return narrowed;
  }

  /** Streams one side past the index of the other. */
  private final class Probe implements RowStream {
    private final JoinSide held;
    private final JoinSide streamed;
    private final RowStream probes;
    private final QueryContext context;
    private final RowIndex index;
    private final BitSet matched = new BitSet();
    private @Nullable Object @Nullable [] probe;
    private boolean probeMatched;
    private boolean probesEnded;
    private RowIndex.Matches candidates;
    private int unmatched = -1;

    Probe(
        JoinSide held, RowBuffer buffer, JoinSide streamed, RowStream probes, QueryContext context)
        throws SQLException {
      this.held = held;
      this.streamed = streamed;
      this.probes = probes;
      this.context = context;
      this.index = RowIndex.of(buffer, held.keys, context);
      this.candidates = index.find(null);
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
      while (!probesEnded) {
        for (@Nullable Object[] match = candidates.next();
            match != null;
            match = candidates.next()) {
          @Nullable Object[] joined = join(match, probe);
          if (condition.holds(joined, context)) {
            matched.set(candidates.number());
            probeMatched = true;
            return joined;
          }
        }
        if (probe != null && !probeMatched && streamed.preserved) {
          probeMatched = true;
          return join(null, probe);
        }
        @Nullable Object[] row = probes.next();
        probe = row;
        probeMatched = false;
        probesEnded = row == null;
        candidates = index.find(row == null ? null : RowIndex.key(streamed.keys, row, context));
      }
      unmatched = matched.nextClearBit(unmatched + 1);
      return held.preserved && unmatched < index.size() ? join(index.row(unmatched), null) : null;
    }

    private @Nullable Object[] join(
        @Nullable Object @Nullable [] heldRow, @Nullable Object @Nullable [] streamedRow) {
      @Nullable Object[] joined = new Object[held.width + streamed.width];
      if (heldRow != null) {
        System.arraycopy(heldRow, 0, joined, held.start, held.width);
      }
      if (streamedRow != null) {
        System.arraycopy(streamedRow, 0, joined, streamed.start, streamed.width);
      }
      return joined;
    }

    @Override
    public void close() throws SQLException {
      index.close();
      probes.close();
    }
  }
}
