package io.dxtransform.step.usercode;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepEffects.Behavior;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.TypeNames;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which fields of one table a script or plugin may read and write, and their indexes. */
final class FieldAccess {
  final String subject;

  final List<Field> fields;
  final Map<String, Integer> byName = new HashMap<>();

  /** The field at each index of the record. Those that the step adds come last. */
  final int[] order;

  /** The number of columns before the step adds any. */
  final int width;

  // Arrays by field, for the row loop. A field that may not be written has no coercer.
  final String[] names;
  final boolean[] mayRead;
  final boolean[] alwaysCoerced;
  final @Nullable ColumnCoercer[] coercers;

  /** The fields to convert after each row even if the step has not set them. */
  final int[] alwaysCoercedFields;

  final BitSet added;

  /** The fields whose values must be converted even if the step leaves them alone. */
  final BitSet retyped;

  /** The record's index of the column that the step names, or -1. */
  final int columnIndex;

  private final int column;
  private final BitSet readable;
  private final BitSet writable;
  private final BitSet knownWrites;
  private final boolean mayDrop;

  FieldAccess(String step, Declarations declared, ColumnUsage usage, TableLayout layout) {
    RulesNode place = declared.parameter;

    subject = step + " on " + layout.table();
    width = layout.order().size();
    added = declared.add(layout);
    if (usage.appends > 0 && added.isEmpty()) {
      if (!place.inJob()) {
        throw place.error("the script adds a column; give its name and type under \"adds\"");
      }
      // DataX's columns have no names, so each is called after its index in the record.
      for (int index = width; index < width + usage.appends; index++) {
        added.set(layout.add("column_" + index, TypeNames.named("varchar"), place));
      }
    }
    order = layout.order().stream().mapToInt(field -> field).toArray();
    BitSet listedReads = declared.listed("reads", layout);
    BitSet listedWrites = declared.listed("writes", layout);
    readable = listedReads == null ? used(usage.reads, usage.readsAny, layout, place) : listedReads;
    writable =
        listedWrites == null
            ? used(usage.writes.keySet(), usage.writesAny, layout, place)
            : (BitSet) listedWrites.clone();
    retyped = declared.retype(layout);
    inferTypes(usage, layout, place);
    // Code that can read bytes can also change them in place.
    BitSet mutable = new BitSet();
    readable.stream().forEach(f -> mutable.set(f, layout.field(f).type().kind() == Kind.BYTES));
    writable.or(listedWrites == null ? mutable : added);
    writable.or(added);
    writable.or(retyped);
    mutable.and(writable);
    // A CHAR(n) that may be written becomes VARCHAR, in which its padding would count.
    writable.stream().filter(field -> layout.field(field).type().isPadded()).forEach(retyped::set);
    writable.stream().forEach(field -> Declarations.widen(layout, field));
    fields = layout.fields();
    names = layout.names().toArray(new String[0]);
    mayRead = new boolean[names.length];
    alwaysCoerced = new boolean[names.length];
    coercers = new ColumnCoercer[names.length];
    for (int i = 0; i < names.length; i++) {
      byName.put(names[i], i);
      mayRead[i] = readable.get(i);
      alwaysCoerced[i] = added.get(i) || retyped.get(i) || mutable.get(i);
      coercers[i] = writable.get(i) ? new ColumnCoercer(fields.get(i), layout.table()) : null;
    }
    alwaysCoercedFields = IntStream.range(0, names.length).filter(i -> alwaysCoerced[i]).toArray();
    column = declared.column(layout);
    columnIndex = column < 0 ? -1 : layout.order().indexOf(column);
    if (column >= 0 && columnIndex < 0) {
      throw place.error("the step's column is not among the entry's \"columns\"");
    }
    knownWrites =
        listedWrites == null ? used(usage.writes.keySet(), false, layout, place) : listedWrites;
    knownWrites.or(added);
    if (column >= 0 && usage.writesAny && writable.get(column)) {
      knownWrites.set(column);
    }
    mayDrop = usage.mayDrop;
  }

  private static int find(Object column, TableLayout layout, RulesNode place) {
    return ColumnUsage.selector(column, place).in(layout);
  }

  private BitSet used(Set<Object> columns, boolean any, TableLayout layout, RulesNode place) {
    BitSet used = new BitSet();
    for (Object named : columns) {
      used.set(find(named, layout, place));
    }
    for (int index = 0; any && index < order.length; index++) {
      used.set(layout.fieldAt(index, place));
    }
    return used;
  }

  private void inferTypes(ColumnUsage usage, TableLayout layout, RulesNode place) {
    Map<Integer, List<ColumnUsage.Assignment>> byField = new TreeMap<>();
    usage.writes.forEach(
        (named, assignments) ->
            byField
                .computeIfAbsent(find(named, layout, place), field -> new ArrayList<>())
                .addAll(assignments));
    byField.forEach(
        (field, assignments) -> {
          FieldType type = ColumnUsage.typeAfter(assignments, layout.field(field).type().kind());
          if (type != null && writable.get(field) && !retyped.get(field) && !added.get(field)) {
            layout.retype(field, type, true);
            retyped.set(field);
          }
        });
  }

  StepEffects effects() {
    BitSet reads = (BitSet) readable.clone();
    reads.or(retyped);
    reads.andNot(added);
    Set<Behavior> behaviors = EnumSet.of(Behavior.THROWS, Behavior.SKIPS_WRITES);
    if (mayDrop) {
      behaviors.add(Behavior.DROPS);
    }
    int named = column < 0 && writable.cardinality() == 1 ? writable.nextSetBit(0) : column;
    return new StepEffects(named, reads, writable, knownWrites, behaviors);
  }
}
