package io.dxtransform.step.usercode;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Effects.Trait;
import io.dxtransform.step.Layout;
import io.dxtransform.step.TypeNames;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.table.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A script's or plugin's view of one table: what it may read and write, and in which order. */
final class Access {
  final String subject;
  final Table table;
  final List<Field> fields;
  final Map<String, Integer> byName = new HashMap<>();

  /** The field at each index of the record. Those that the step adds come last. */
  final int[] order;

  /** The number of columns before the step adds any. */
  final int width;

  final BitSet readable;
  final BitSet writable;
  final BitSet added;

  /** The fields whose values must be converted even if the step leaves them alone. */
  final BitSet retyped;

  /** The fields whose values can be changed in place. */
  final BitSet mutable = new BitSet();

  final int column;

  /** The record's index of the column that the step names, or -1. */
  final int columnIndex;

  private final BitSet knownWrites;
  private final boolean mayDrop;

  Access(String step, Declarations declared, Footprint footprint, Layout layout) {
    RulesNode place = declared.place();
    table = layout.table();
    subject = step + " on " + layout.table();
    width = layout.order().size();
    added = declared.add(layout);
    if (footprint.appends > 0 && added.isEmpty()) {
      if (!place.inJob()) {
        throw place.error("the script adds a column; give its name and type under \"adds\"");
      }
      // DataX's columns have no names, so each is called after its index in the record.
      for (int index = width; index < width + footprint.appends; index++) {
        added.set(layout.add("column_" + index, TypeNames.named("varchar"), place));
      }
    }
    order = layout.order().stream().mapToInt(field -> field).toArray();
    BitSet listedReads = declared.listed("reads", layout);
    BitSet listedWrites = declared.listed("writes", layout);
    readable =
        listedReads == null
            ? used(footprint.reads, footprint.readsAny, layout, place)
            : listedReads;
    writable =
        listedWrites == null
            ? used(footprint.writes.keySet(), footprint.writesAny, layout, place)
            : (BitSet) listedWrites.clone();
    retyped = declared.retype(layout);
    inferTypes(footprint, layout, place);
    readable.stream().forEach(f -> mutable.set(f, layout.field(f).type().kind() == Kind.BYTES));
    writable.or(listedWrites == null ? mutable : added);
    writable.or(added);
    writable.or(retyped);
    mutable.and(writable);
    // A CHAR(n) that may be written becomes VARCHAR, in which its padding would count.
    writable.stream().filter(field -> layout.field(field).type().isPadded()).forEach(retyped::set);
    writable.stream().forEach(field -> Declarations.loosen(layout, field));
    fields = layout.fields();
    for (Field field : fields) {
      byName.put(field.name(), byName.size());
    }
    column = declared.column(layout);
    columnIndex = column < 0 ? -1 : layout.order().indexOf(column);
    if (column >= 0 && columnIndex < 0) {
      throw place.error("the step's column is not among the entry's \"columns\"");
    }
    knownWrites =
        listedWrites == null ? used(footprint.writes.keySet(), false, layout, place) : listedWrites;
    knownWrites.or(added);
    if (column >= 0 && footprint.writesAny && writable.get(column)) {
      knownWrites.set(column);
    }
    mayDrop = footprint.mayDrop;
  }

  private static int find(Object column, Layout layout, RulesNode place) {
    ColumnSelector target =
        column instanceof Integer
            ? ColumnSelector.at(place, (Integer) column)
            : ColumnSelector.named(place, column.toString());
    return target.in(layout);
  }

  private BitSet used(Set<Object> columns, boolean any, Layout layout, RulesNode place) {
    BitSet used = new BitSet();
    for (Object named : columns) {
      used.set(find(named, layout, place));
    }
    for (int index = 0; any && index < order.length; index++) {
      used.set(layout.fieldAt(index, place));
    }
    return used;
  }

  private void inferTypes(Footprint footprint, Layout layout, RulesNode place) {
    Map<Integer, List<Footprint.Assignment>> byField = new TreeMap<>();
    footprint.writes.forEach(
        (named, assignments) ->
            byField
                .computeIfAbsent(find(named, layout, place), field -> new ArrayList<>())
                .addAll(assignments));
    byField.forEach(
        (field, assignments) -> {
          FieldType type = Footprint.typeAfter(assignments, layout.field(field).type().kind());
          if (type != null && writable.get(field) && !retyped.get(field) && !added.get(field)) {
            layout.retype(field, type, true);
            retyped.set(field);
          }
        });
  }

  Effects effects() {
    BitSet reads = (BitSet) readable.clone();
    reads.or(retyped);
    reads.andNot(added);
    Set<Trait> traits = java.util.EnumSet.of(Trait.THROWS, Trait.SKIPS_WRITES);
    if (mayDrop) {
      traits.add(Trait.DROPS);
    }
    int named = column < 0 && writable.cardinality() == 1 ? writable.nextSetBit(0) : column;
    return new Effects(named, reads, writable, knownWrites, traits);
  }
}
