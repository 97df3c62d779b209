package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.array.ArrayType;
import org.jspecify.annotations.Nullable;

/** The column of a {@link TypeKeepingStep}, and what its values are. */
final class TargetColumn {
  final int field;
  final String name;
  final @Nullable ArrayType array;

  /** The column's type, or that of its elements. */
  final FieldType type;

  /** Checks and rounds one value, or one element. */
  final ColumnCoercer coercer;

  private final String spelling;
  private final boolean text;

  /** Makes a CHAR(n) a VARCHAR(n), as every step does that writes one. */
  TargetColumn(int field, TableLayout layout) {
    this.field = field;
    Field input = layout.field(field);
    name = input.name();
    array = ArrayType.of(input.type());
    type = array == null ? input.type() : array.element();
    coercer = new ColumnCoercer(new Field(name, type, true), layout.table());
    spelling = ValueLimits.sourceName(type);
    text = type.kind() == Kind.STRING || is("(.*\\.)?citext");
    if (input.type().isPadded()) {
      layout.retype(field, FieldType.text(type.precision()), input.nullable());
    }
  }

  /** Whether the type holds any text that is short enough. */
  boolean isText() {
    return text;
  }

  /** Whether the source lets the type hold nothing but JSON. */
  boolean isJson() {
    return type.kind() == Kind.OTHER && is("jsonb?");
  }

  /** Whether the source's name for the type, in lower case, matches a regular expression. */
  boolean is(String names) {
    return spelling.matches(names);
  }

  /** The most code points that a text may have. */
  int width() {
    return type.precision() == FieldType.UNLIMITED ? Integer.MAX_VALUE : type.precision();
  }

  ConfigException wrongType(RulesNode place, String step, String wanted) {
    return place.error(
        String.format(
            "%s needs %s, and \"%s\" is %s%s",
            step,
            wanted,
            name,
            spelling.isEmpty() ? "of another type" : spelling,
            isJson() ? ". Put the step inside a dx_json" : ""));
  }
}
