package io.dxtransform.step.usercode;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.TypeNames;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** What a script's or plugin's step says about its columns: reads, writes, types and adds. */
public final class Declarations {
  final RulesNode parameter;
  private final @Nullable ColumnSelector column;
  private final Map<RulesNode, FieldType> types = new LinkedHashMap<>();
  private final Map<RulesNode, FieldType> adds = new LinkedHashMap<>();
  final Map<String, List<ColumnSelector>> lists = new HashMap<>();

  public Declarations(RulesNode parameter) {
    this.parameter = parameter;
    column = ColumnSelector.find(parameter);
    for (RulesNode entry : parameter.section("types").members()) {
      types.put(entry, TypeNames.parse(entry));
    }
    for (RulesNode entry : parameter.section("adds").members()) {
      adds.put(entry, TypeNames.parse(entry));
    }
    for (String key : Arrays.asList("reads", "writes")) {
      if (parameter.has(key)) {
        lists.put(
            key,
            parameter.items(key).stream().map(ColumnSelector::of).collect(Collectors.toList()));
      }
    }
  }

  /** Fails on any key but these and the step's own. */
  public static Declarations strict(RulesNode parameter, String... own) {
    String[] keys = ColumnSelector.withCommonKeys(ArrayUtils.addAll(own, "types", "adds"));
    return new Declarations(parameter.only(keys));
  }

  boolean hasManyColumns() {
    return column != null && column.isMany();
  }

  /** The field that the step names, or -1. */
  public int column(TableLayout layout) {
    return column == null ? -1 : column.in(layout);
  }

  /** Adds the new fields to the layout, and returns them. */
  public BitSet add(TableLayout layout) {
    BitSet added = new BitSet();
    adds.forEach((entry, type) -> added.set(layout.add(entry.expandedKey(), type, entry)));
    return added;
  }

  /** Gives fields their declared types, and returns those fields. */
  public BitSet retype(TableLayout layout) {
    BitSet retyped = new BitSet();
    types.forEach(
        (entry, type) -> {
          int field = ColumnSelector.named(entry, entry.expandedKey()).in(layout);
          layout.retype(field, type, true);
          retyped.set(field);
        });
    return retyped;
  }

  /** Widens a field for whatever code may write to it: NULL, or text of any length. */
  public static void widen(TableLayout layout, int field) {
    FieldType type = layout.field(field).type();
    boolean text = type.kind() == Kind.STRING;
    layout.retype(field, text ? FieldType.text(FieldType.UNLIMITED) : type, true);
  }

  /** The fields under {@code reads} or {@code writes}; null if the step has no such list. */
  @Nullable BitSet listed(String key, TableLayout layout) {
    List<ColumnSelector> targets = lists.get(key);
    if (targets == null) {
      return null;
    }
    BitSet fields = new BitSet();
    targets.forEach(target -> fields.set(target.in(layout)));
    return fields;
  }
}
