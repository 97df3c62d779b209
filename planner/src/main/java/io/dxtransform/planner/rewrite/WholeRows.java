package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.ColumnNames;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table's whole row its type back. A subquery's row is an anonymous record, whose fields
 * are named by the alias list.
 *
 * <pre>
 * SELECT f(c) FROM customers c
 * SELECT f(CASE WHEN FALSE THEN NULL ELSE CAST(c AS public.customers) END) FROM (...) c
 * </pre>
 *
 * <p>A bare CAST would be read as ROW(...), which IN and IS DISTINCT FROM take field by field.
 * Under an outer join the CASE also keeps a missing row NULL, and not a row of NULLs.
 */
final class WholeRows {
  private static final Words BEFORE_A_VALUE =
      new Words("SELECT DISTINCT ALL BY WHERE HAVING ON AND OR NOT CASE WHEN THEN ELSE FROM");

  /** Calls that give the same for a record as for a table's row, and calls that do not. */
  private static final Pattern IGNORES_TYPE = Pattern.compile("(row_)?to_jsonb?|jsonb?_agg|count");

  private static final Pattern SHOWS_TYPE =
      Pattern.compile("pg_typeof|array(_agg)?|jsonb?_populate_record(set)?");

  private final PlanningContext planning;
  private final Tokens tokens;
  private final ColumnNames columns;
  private final Map<FromItem, List<DottedName>> references = new HashMap<>();

  WholeRows(PlanningContext planning, RequiredColumns required) {
    this.planning = planning;
    this.tokens = planning.tokens();
    this.columns = required.columns();
    for (DottedName name : required.names()) {
      Block block = planning.outline().owner(name.span().from());
      FromItem item =
          block != null
                  && planning.dialect().has(Trait.WHOLE_ROWS)
                  && required.wholeRow(name) != null
              ? itemOf(block, name)
              : null;
      if (item != null) {
        references.computeIfAbsent(item, key -> new ArrayList<>()).add(name);
      }
    }
  }

  /** The item whose row a name stands for as one value, or null. */
  private @Nullable FromItem itemOf(Block block, DottedName name) {
    if (name.qualifier() != null) {
      return name.isStar() && !isStarAValue(name) ? null : planning.origins().named(block, name);
    } else if (!isValue(block, name)) {
      return null;
    }
    // A column of any enclosing query wins over a row.
    FromItem found = null;
    for (Block scope = block; scope != null; scope = scope.parent()) {
      for (FromItem item : scope.items()) {
        Token exposed = item.exposedName();
        if (columns.has(item, name.last().value())) {
          return null;
        } else if (found == null && exposed != null && exposed.value().equals(name.toString())) {
          found = item;
        }
      }
    }
    return found;
  }

  /** In a select list, ROW or VALUES, a star stands for its columns one by one. */
  private boolean isStarAValue(DottedName star) {
    int open = enclosing(star.span().from());
    Token function = tokens.get(open - 1);
    boolean call =
        function.isName()
            && !BEFORE_A_VALUE.has(function)
            && !function.keyword().matches("ROW|VALUES|IN|LATERAL")
            && !tokens.get(open + 1).is("SELECT");
    return call || tokens.get(star.span().to()).is("::");
  }

  private boolean isValue(Block block, DottedName name) {
    int at = name.span().from();
    Token before = tokens.get(at - 1);
    Token after = tokens.get(at + 1);
    Block.Clause clause = planning.outline().clause(at);
    boolean starts =
        before.type() == Token.Type.SYMBOL
            ? !before.keyword().matches("::|[.)\\]]")
            : BEFORE_A_VALUE.has(before);
    // (c).* and (c).id read the subquery's own columns.
    boolean opened =
        before.is("(")
            && tokens.are(at + 1, ")", ".")
            && (!tokens.get(at - 2).isName() || BEFORE_A_VALUE.has(tokens.get(at - 2)))
            && !tokens.get(at + 3).is("(")
            && (tokens.get(at + 3).is("*")
                || block.items().stream()
                    .anyMatch(item -> columns.has(item, tokens.get(at + 3).value())));
    boolean label =
        (clause == Block.Clause.ORDER_BY || clause == Block.Clause.GROUP_BY)
            && (before.is("BY") || before.is(","))
            && enclosing(at) < block.span(clause).from()
            && !after.is("::")
            && columns.selects(block, name.last().value());
    return starts
        && !opened
        && !label
        && clause != Block.Clause.WINDOW
        && after.type() != Token.Type.STRING
        && !after.keyword().matches("=>|:=")
        && !tokens.get(at - 2).keyword().matches("EXTRACT|OVER")
        && !tokens.get(enclosing(at) - 1).is("USING");
  }

  /** The bracket that opens around a token, or -1. */
  private int enclosing(int token) {
    int at = token - 1;
    while (at >= 0 && !tokens.opens(at)) {
      at = tokens.partner(at) - 1;
    }
    return at;
  }

  boolean isUsed(FromItem item) {
    return references.containsKey(item);
  }

  /** Casts each use of an item's row, or refuses one that needs a type which the source lacks. */
  void keepType(FromItem item, String alias, Edits edits) throws SQLException {
    SourceTable table = Objects.requireNonNull(item.table());
    for (DottedName name : references.getOrDefault(item, Collections.emptyList())) {
      boolean needsType = !item.aliasColumns().isEmpty() || showsType(name);
      if (hasSourceType(table, false)) {
        cast(item, alias, name, false, edits);
      } else if (needsType && hasSourceType(table, true)) {
        cast(item, alias, name, true, edits);
      } else if (needsType) {
        throw SqlState.refusal(
            "the whole row " + name,
            "steps change the columns of " + table.name() + ", so the source has no type for it",
            "Name the columns, or use to_jsonb of the row, without a list of column aliases");
      }
    }
  }

  private static boolean hasSourceType(SourceTable table, boolean ignoreLengths) {
    return table.visible().cardinality() == table.fields().size()
        && IntStream.range(0, table.fields().size())
            .allMatch(field -> !table.retypes(field) || (ignoreLengths && staysText(table, field)));
  }

  private static boolean staysText(SourceTable table, int field) {
    return table.isStored(field)
        && Stream.of(table.storedType(field), table.fields().get(field).type())
            .allMatch(type -> type.kind() == Kind.STRING && type.jdbcType() == Types.VARCHAR);
  }

  private boolean showsType(DottedName name) {
    boolean attribute = name.qualifier() != null && !name.isStar();
    Token function = attribute ? name.last() : tokens.get(enclosing(name.span().from()) - 1);
    boolean cast = tokens.get(name.span().to()).is("::");
    return !cast
        && ((isOutput(name) && !attribute)
            || SHOWS_TYPE.matcher(function.value()).matches()
            || (planning.runsUserCode() && !IGNORES_TYPE.matcher(function.value()).matches()));
  }

  private void cast(FromItem item, String alias, DottedName name, boolean mayCut, Edits edits)
      throws SQLException {
    String type = planning.dialect().quote(Objects.requireNonNull(item.table()).name());
    String row = name.qualifier() == null ? alias : alias + ".*";
    String cast = "CAST(" + row + " AS " + type + ")";
    String missing = item.block().hasOuterJoins() ? row + " IS NOT DISTINCT FROM NULL" : "FALSE";
    String check = mayCut ? failIfCut(alias, cast, type) : "";
    String typed = "CASE WHEN " + missing + " THEN NULL" + check + " ELSE " + cast + " END";
    if (name.qualifier() == null || name.isStar()) {
      edits.replace(name.span(), typed);
    } else {
      edits.replace(new Span(name.span().from(), name.span().to() - 2), "(" + typed + ")");
    }
  }

  /**
   * CAST would cut off text that a step made too long for its column. SQL has no way to raise an
   * error but a bad value, which must depend on the row, or else the planner would compute it.
   */
  private static String failIfCut(String alias, String cast, String type) {
    String text = "ROW(" + alias + ".*)::pg_catalog.text";
    return (" WHEN " + cast + "::pg_catalog.text OPERATOR(pg_catalog.<>) " + text)
        + " THEN CAST(pg_catalog.concat('dxtransform: a step made a value too long for the type of"
        + (" the whole row. Name the columns.', pg_catalog.left("
            + text
            + ", 0)) AS "
            + type
            + ")");
  }

  private boolean isOutput(DottedName name) {
    int at = name.span().from();
    return Objects.requireNonNull(planning.outline().owner(at)).outputs().stream()
        .anyMatch(output -> output.name() != null && output.span().from() == at);
  }
}
