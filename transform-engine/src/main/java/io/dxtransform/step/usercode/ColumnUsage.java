package io.dxtransform.step.usercode;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.TypeNames;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a script's text shows about the columns that it uses. A column is an Integer index or a
 * String name, and null stands for one that is only known at run time.
 */
public final class ColumnUsage {
  final Set<Object> reads = new LinkedHashSet<>();
  final Map<Object, List<Assignment>> writes = new LinkedHashMap<>();
  boolean readsAny;
  boolean writesAny;

  /**
   * The most calls of {@code addColumn} on one path through the script, with each loop run once.
   */
  int appends;

  boolean mayDrop = true;

  /** One call of {@code setColumn}. */
  static final class Assignment {
    /** The simple name of the Column class that it sets; empty if unknown. */
    final String columnClass;

    final boolean always;

    Assignment(String columnClass, boolean always) {
      this.columnClass = columnClass;
      this.always = always;
    }
  }

  /** For a plugin, whose code cannot be analysed and may use any column. */
  public static ColumnUsage unknown() {
    ColumnUsage usage = new ColumnUsage();
    usage.escapes();
    return usage;
  }

  /**
   * Notes a call of one of the record's methods.
   *
   * @param column the first argument, if it is a constant
   * @param columnClass the class of the second argument, if it is a new Column that holds a value
   * @param always whether the call stands outside every branch and loop
   */
  public void call(String method, @Nullable Object column, String columnClass, boolean always) {
    boolean known = column instanceof Integer || column instanceof String;
    switch (method) {
      case "getColumn":
        readsAny |= !known;
        if (column != null && known) {
          reads.add(column);
        }
        break;
      case "setColumn":
        writesAny |= !known;
        if (column != null && known) {
          writes
              .computeIfAbsent(column, key -> new ArrayList<>())
              .add(new Assignment(columnClass, always));
        }
        break;
      case "addColumn":
        appends++;
        break;
      case "getColumnNumber":
      case "getMeta":
      case "setMeta":
        break;
      default:
        escapes();
    }
  }

  /** Notes the calls in two branches, of which only one runs. */
  public void either(Runnable branch, Runnable otherBranch) {
    int before = appends;
    branch.run();
    int after = appends;
    appends = before;
    otherBranch.run();
    appends = Math.max(appends, after);
  }

  /** Notes that the record is passed on, or another one is made, so any column may be used. */
  public void escapes() {
    readsAny = true;
    writesAny = true;
  }

  /** Notes that every path through the script returns the record. */
  public void neverDrops() {
    mayDrop = false;
  }

  static ColumnSelector selector(Object column, RulesNode place) {
    return column instanceof Integer
        ? ColumnSelector.at(place, (Integer) column)
        : ColumnSelector.named(place, column.toString());
  }

  /** The type that assignments give a field, or null if it keeps its own. */
  static @Nullable FieldType typeAfter(List<Assignment> assignments, Kind kind) {
    Set<String> classes = new HashSet<>();
    boolean always = false;
    for (Assignment assignment : assignments) {
      classes.add(assignment.columnClass);
      always |= assignment.always;
    }
    if (classes.contains("StringColumn")) {
      return kind == Kind.STRING || kind == Kind.OTHER ? null : TypeNames.named("varchar");
    }
    // Unless the script always sets the field, its old values must fit the new type exactly.
    switch (classes.size() == 1 ? classes.iterator().next() : "") {
      case "LongColumn":
        boolean exact = kind == Kind.BOOL || kind.isTemporal();
        return kind != Kind.LONG && (always || exact) ? TypeNames.named("bigint") : null;
      case "DoubleColumn":
        boolean whole = kind == Kind.BOOL || kind == Kind.LONG;
        return kind != Kind.DOUBLE && (always || whole) ? TypeNames.named("decimal") : null;
      case "BoolColumn":
        return kind != Kind.BOOL && always ? TypeNames.named("boolean") : null;
      case "DateColumn":
        return !kind.isTemporal() && always ? TypeNames.named("timestamp") : null;
      case "BytesColumn":
        return kind != Kind.BYTES && always ? TypeNames.named("varbinary") : null;
      default:
        return null;
    }
  }
}
