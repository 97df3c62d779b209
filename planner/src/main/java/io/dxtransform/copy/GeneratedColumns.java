package io.dxtransform.copy;

import io.dxtransform.catalog.Relation;
import io.dxtransform.chain.Chain;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Finds the generated columns whose raw values must not be read. With {@code search} generated as
 * {@code lower(phone)} and a mask on {@code phone}, the chain sets {@code search} to NULL, and a
 * query that can do so computes it again from the masked phone.
 */
final class GeneratedColumns {
  private final Relation relation;
  private final Chain chain;
  private final BitSet stale = new BitSet();

  GeneratedColumns(Relation relation, Chain chain, boolean losesRows) {
    this.relation = relation;
    this.chain = chain;
    for (int found = -1; found != stale.cardinality(); ) {
      found = stale.cardinality();
      for (int field : relation.generated().keySet()) {
        // A virtual column is computed for hidden rows too, and its errors could quote them.
        boolean quotes = losesRows && relation.virtual().get(field) && hasExpression(field);
        boolean follows =
            inputs(field).stream().anyMatch(input -> chain.changes(input) || stale.get(input));
        stale.set(field, (quotes || follows) && !chain.hasOwnStep(field) && !chain.hides(field));
      }
    }
  }

  /** The fields for the chain to set to NULL. */
  BitSet stale() {
    return stale;
  }

  /**
   * Those of them that the transformed row is enough to compute, with the fields that each reads.
   */
  Map<Integer, BitSet> computable() {
    Map<Integer, BitSet> computable = new TreeMap<>();
    for (int field : stale.stream().toArray()) {
      BitSet inputs = inputs(field);
      if (hasExpression(field)
          && inputs.stream().allMatch(input -> !chain.hides(input) && keepsKind(input))) {
        computable.put(field, inputs);
      }
    }
    return computable;
  }

  /** Whether a text field may outgrow its declared length, because one that it reads has. */
  boolean mayGrow(int field) {
    return stored(field).kind() == Kind.STRING
        && inputs(field).stream()
            .anyMatch(
                input ->
                    stale.get(input)
                        ? mayGrow(input)
                        : width(chain.fields().get(input).type()) > width(stored(input)));
  }

  private static int width(FieldType type) {
    return type.precision() == FieldType.UNLIMITED ? Integer.MAX_VALUE : type.precision();
  }

  private boolean keepsKind(int field) {
    return chain.fields().get(field).type().kind() == stored(field).kind();
  }

  private FieldType stored(int field) {
    return relation.table().fields().get(field).type();
  }

  /** It could name a column that this login cannot see, and so cannot read. */
  private boolean hasExpression(int field) {
    return !expression(field).isEmpty() && !relation.table().isPartial();
  }

  private String expression(int field) {
    return relation.generated().getOrDefault(field, "");
  }

  /** The fields whose names stand anywhere in the expression, or all if that is unknown. */
  private BitSet inputs(int field) {
    List<Field> fields = relation.table().fields();
    String text = expression(field).replace("\"\"", "\"").replace("``", "`");
    BitSet inputs = new BitSet();
    for (int other = 0; other < fields.size(); other++) {
      // A generated column can read only those that come before it.
      boolean earlier =
          other < field
              || (other > field
                  && (relation.invisible().get(other) || !relation.generated().containsKey(other)));
      String word = "(?iu)(?<!\\w)" + Pattern.quote(fields.get(other).name()) + "(?!\\w)";
      inputs.set(other, earlier && (text.isEmpty() || Pattern.compile(word).matcher(text).find()));
    }
    return inputs;
  }
}
