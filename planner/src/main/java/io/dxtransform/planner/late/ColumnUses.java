package io.dxtransform.planner.late;

import io.dxtransform.lexer.Span;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds every use of a table's column other than handing it on towards the result. A use too many
 * costs only speed, so a name counts for all that it might mean.
 *
 * <pre>{@code
 * SELECT x.e FROM (SELECT email AS e, phone FROM t) x              none
 * SELECT x.e FROM (SELECT email AS e, phone FROM t) x ORDER BY 1   email
 * SELECT email FROM t UNION SELECT upper(phone) FROM t             both
 * }</pre>
 */
final class ColumnUses {
  /** The position of a use that no one token stands for. */
  private static final int ANYWHERE = -1;

  private final QueryShapes shapes;
  private final Lineage lineage;
  private final Map<FromItem, List<Use>> uses = new HashMap<>();

  /** The names that only hand a column on, and labels. */
  private final BitSet noUse = new BitSet();

  ColumnUses(Outline outline, QueryShapes shapes) {
    this.shapes = shapes;
    this.lineage = shapes.lineage;
    for (Block block : outline.blocks()) {
      addOutputs(block);
      addOrdinals(block);
      if (block.hasNaturalJoins() || block.hidesNames() || block.outputs().isEmpty()) {
        addAllColumns(block);
      }
    }
    for (DottedName name : outline.names()) {
      int at = name.span().from();
      if (!noUse.get(at)) {
        lineage.meanings(name).forEach(column -> add(column, at));
        lineage.inWholeRows(name).forEach(column -> add(column, ANYWHERE));
      }
    }
  }

  private void addOutputs(Block block) {
    boolean followed = block.role() == Block.Role.TOP || lineage.holderOf(block) != null;
    boolean handsOn = followed && shapes.keepsRowsApart(block);
    for (SelectItem output : block.outputs()) {
      boolean column = lineage.handedOn(block, output) != null;
      if (column || shapes.tokens.get(output.expression().to()).is("AS")) {
        noUse.set(output.expression().to(), output.span().to());
      }
      if (handsOn && (column || output.isStar())) {
        noUse.set(output.span().from());
      } else if (output.isStar() && !(block.isExistsQuery() && block.hasOnly())) {
        addAllColumns(block);
      }
    }
    if (!block.hasOnlyOrIsDistinct(Block.Clause.values())) {
      // After an option such as TOP 5, even a star may not have been seen for one.
      addAllColumns(block);
    }
  }

  private void addOrdinals(Block block) {
    List<Lineage.Selected> outputs = lineage.outputsOf(block);
    for (Span key : shapes.sortKeys(block)) {
      Lineage.Selected numbered = shapes.numbered(block, key);
      if (numbered != null) {
        add(numbered.source, ANYWHERE);
      } else if (outputs != null && shapes.mayBeOrdinal(key)) {
        outputs.forEach(output -> add(output.source, ANYWHERE));
      }
    }
  }

  private void addAllColumns(Block block) {
    block.items().forEach(item -> lineage.columnsOf(item).forEach(column -> add(column, ANYWHERE)));
  }

  private void add(@Nullable TracedColumn column, int at) {
    if (column != null && column.item != null) {
      uses.computeIfAbsent(column.item, key -> new ArrayList<>()).add(new Use(column.field, at));
    }
  }

  /** The fields of a table that are used anywhere but at some tokens. */
  BitSet outside(FromItem table, BitSet tokens) {
    BitSet fields = new BitSet();
    for (Use use : uses.getOrDefault(table, Collections.emptyList())) {
      if (use.at == ANYWHERE || !tokens.get(use.at)) {
        fields.set(use.field);
      }
    }
    return fields;
  }

  private static final class Use {
    final int field;
    final int at;

    Use(int field, int at) {
      this.field = field;
      this.at = at;
    }
  }
}
