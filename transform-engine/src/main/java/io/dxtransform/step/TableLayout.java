package io.dxtransform.step;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Table;
import io.dxtransform.value.Formats;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A table's fields while its steps are bound one after another. */
public final class TableLayout {
  /** The position, in {@link #order}, of an item of a job's column list that is no column. */
  public static final int EXPRESSION = -1;

  private final Table table;
  private final Formats formats;
  private final List<Field> fields;
  private final BitSet hidden = new BitSet();
  private final List<Integer> order = new ArrayList<>();
  private final Map<String, String> indexed = new LinkedHashMap<>();

  private int currentMatch = -1;

  public TableLayout(Table table, Formats formats) {
    this.table = table;
    this.formats = formats;
    this.fields = new ArrayList<>(table.fields());
  }

  /** A layout that starts as this one is now, and changes on its own. */
  public TableLayout copy() {
    TableLayout copy = new TableLayout(table, formats);
    copy.fields.clear();
    copy.fields.addAll(fields);
    copy.hidden.or(hidden);
    copy.order.addAll(order);
    copy.indexed.putAll(indexed);
    return copy;
  }

  /** The field of this name, or else the only one that differs in letter case, or else -1. */
  public static int indexOf(List<Field> fields, String name) {
    int found = -1;
    int matches = 0;
    for (int i = 0; i < fields.size(); i++) {
      String candidate = fields.get(i).name();
      if (candidate.equals(name)) {
        return i;
      }
      if (candidate.equalsIgnoreCase(name)) {
        found = i;
        matches++;
      }
    }
    return matches == 1 ? found : -1;
  }

  public Table table() {
    return table;
  }

  public Formats formats() {
    return formats;
  }

  /** The fields as they are now. */
  public List<Field> fields() {
    return Collections.unmodifiableList(new ArrayList<>(fields));
  }

  public List<String> names() {
    return fields.stream().map(Field::name).collect(Collectors.toList());
  }

  public Field field(int field) {
    return fields.get(field);
  }

  /** The fields in the order in which the current entry's indexes count. */
  public List<Integer> order() {
    return new ArrayList<>(order);
  }

  public void setOrder(List<Integer> positions) {
    order.clear();
    order.addAll(positions);
  }

  /** The field for which a step with a list or pattern of columns is being bound. */
  int currentMatch() {
    return currentMatch;
  }

  public void setCurrentMatch(int field) {
    currentMatch = field;
  }

  public int fieldNamed(String name, RulesNode place) {
    int field = indexOf(fields, name);
    if (field < 0) {
      throw unknownColumn(name, place);
    }
    return field;
  }

  public ConfigException unknownColumn(String name, RulesNode place) {
    return place.error(
        "unknown column \""
            + name
            + "\" in "
            + table
            + Suggestions.suggest(name.replace("*", ""), names()));
  }

  public int fieldAt(int index, RulesNode place) {
    if (index < 0 || index >= order.size()) {
      throw place.error(
          String.format(
              "there is no column %s in %s, where indexes run from 0 to %s",
              index, table, order.size() - 1));
    }
    if (order.get(index) == EXPRESSION) {
      throw place.error(
          String.format(
              "column %s of the reader is an expression, which belongs to no table. Put the step"
                  + " on the column that the expression reads, in a rules file: {\"tables\":"
                  + " {\"%s\": {\"transformer\": [{\"name\": \"STEP\", \"parameter\":"
                  + " {\"column\": \"COLUMN\", \"paras\": [...]}}]}}}",
              index, table));
    }
    indexed.put("index " + index + " at " + place.path(), field(order.get(index)).name());
    return order.get(index);
  }

  /** Each use of an index so far, with the name of the column that it found. */
  public Map<String, String> indexed() {
    return new LinkedHashMap<>(indexed);
  }

  public void retype(int field, FieldType type, boolean nullable) {
    fields.set(field, new Field(fields.get(field).name(), type, nullable));
  }

  public int add(String name, FieldType type, RulesNode place) {
    for (Field field : fields) {
      if (field.name().equalsIgnoreCase(name)) {
        throw place.error(table + " has a column \"" + field.name() + "\" already");
      }
    }
    fields.add(new Field(name, type, true));
    order.add(fields.size() - 1);
    return fields.size() - 1;
  }

  public void hide(int field) {
    hidden.set(field);
  }

  public boolean isHidden(int field) {
    return hidden.get(field);
  }
}
