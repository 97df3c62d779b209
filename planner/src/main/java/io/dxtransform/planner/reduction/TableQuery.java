package io.dxtransform.planner.reduction;

import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The query block that uses a table's rows, if it uses no others. Subqueries that only select and
 * filter may lie between. Its expressions hold only what is known to compute one value from one
 * row, and COUNT, MIN and MAX.
 */
final class TableQuery {
  private static final Words AGGREGATES = new Words("COUNT MIN MAX");

  /** What may stand before a bracket: functions of their arguments alone, types and keywords. */
  private static final Words BEFORE_BRACKETS =
      new Words(
          "ABS ASCII BTRIM CAST CEIL CEILING CHAR_LENGTH CHARACTER_LENGTH COALESCE CONCAT"
              + " CONCAT_WS CONVERT CRC32 DATE DATE_FORMAT DATE_PART DATE_TRUNC DAY DAYOFMONTH"
              + " DAYOFWEEK EXTRACT FLOOR GREATEST HEX HOUR IF IFNULL INITCAP INSTR LCASE LEAST"
              + " LEFT LENGTH LN LOCATE LOWER LPAD LTRIM MD5 MID MINUTE MOD MONTH NULLIF"
              + " OCTET_LENGTH OVERLAY POSITION POWER QUARTER REGEXP_REPLACE REGEXP_SUBSTR REPEAT"
              + " REPLACE REVERSE RIGHT ROUND RPAD RTRIM SIGN SPLIT_PART SQRT STRPOS SUBSTR"
              + " SUBSTRING SUBSTRING_INDEX TO_CHAR TRANSLATE TRIM TRUNC UCASE UPPER WEEK YEAR"
              + " CHAR CHARACTER DECIMAL NUMERIC TIMESTAMP VARCHAR VARYING"
              + " AND BETWEEN CASE CUBE DISTINCT ELSE FROM GROUPING IN LIKE NOT OR ROLLUP SETS THEN"
              + " WHEN");

  /** Words that bring in other rows, or a row's place among them. */
  private static final Words BEYOND_THE_ROW = new Words("SELECT VALUES TABLE OVER ROWNUM NEXT");

  final Block block;

  /** The block's one item. */
  final FromItem via;

  /** The subqueries between the table and the block. */
  final List<Block> between;

  /** Where each call of an aggregate starts. */
  final List<Integer> aggregates = new ArrayList<>();

  /** The names outside simple conditions, of which some are columns. */
  final List<DottedName> names = new ArrayList<>();

  private final PlanningContext planning;
  private final Tokens tokens;

  private TableQuery(PlanningContext planning, FromItem via, List<Block> between) {
    this.planning = planning;
    this.tokens = planning.tokens();
    this.via = via;
    this.block = via.block();
    this.between = between;
  }

  /** Null if the table's rows are used in any other way. */
  static @Nullable TableQuery of(PlanningContext planning, FromItem table) {
    List<Block> between = new ArrayList<>();
    FromItem via = table;
    for (FromItem holder = via.block().holder();
        holder != null
            && planning.origins().columns(holder).isPresent()
            && via.block().hasOnly()
            && isAlone(via)
            && hasSimpleWhere(planning, via.block());
        holder = via.block().holder()) {
      between.add(via.block());
      via = holder;
    }
    TableQuery query = new TableQuery(planning, via, between);
    return !planning.runsUserCode()
            && isAlone(via)
            && planning.origins().columns(via).isPresent()
            && seesNoOuterQuery(via.block())
            && query.readExpressions()
        ? query
        : null;
  }

  private static boolean isAlone(FromItem item) {
    Block block = item.block();
    return block.items().size() == 1
        && item.understood()
        && item.span().to() == block.span(Block.Clause.FROM).to();
  }

  /** A query in brackets of its own counts as nested, so no clause outside can be part of it. */
  private static boolean seesNoOuterQuery(@Nullable Block block) {
    return block == null || (block.role() != Block.Role.NESTED && seesNoOuterQuery(block.parent()));
  }

  private static boolean hasSimpleWhere(PlanningContext planning, Block block) {
    Span where = block.span(Block.Clause.WHERE);
    return planning.conditions().safeParts(block, where).size()
        == planning.conditions().parts(where).size();
  }

  /** Whether the fetch and the stage's filter see all of its conditions. */
  boolean hasSimpleWhere() {
    return hasSimpleWhere(planning, block);
  }

  /** Whether its rows are the first result of the text. */
  boolean isWholeStatement() {
    return block.role() == Block.Role.TOP && tokens.split(tokens.all(), ";").size() == 1;
  }

  private boolean readExpressions() {
    return (hasSimpleWhere() || read(block.span(Block.Clause.WHERE)))
        && read(block.span(Block.Clause.SELECT))
        && read(block.span(Block.Clause.GROUP_BY))
        && read(block.span(Block.Clause.HAVING))
        && read(block.span(Block.Clause.ORDER_BY));
  }

  private boolean read(Span span) {
    for (int at = span.from(); at < span.to(); at++) {
      Token token = tokens.get(at);
      DottedName name = DottedName.at(tokens, at);
      // On PostgreSQL, (x).max and t.count are calls too.
      if (BEYOND_THE_ROW.has(token) || token.type() == Token.Type.VARIABLE || token.is(".")) {
        return false;
      } else if (name == null) {
        continue;
      }
      boolean call = tokens.get(name.span().to()).is("(");
      boolean qualified = name.qualifier() != null;
      if (call && !qualified && AGGREGATES.has(token)) {
        aggregates.add(at);
      } else if (call
          ? qualified || !BEFORE_BRACKETS.has(token)
          : qualified && !name.isStar() && planning.origins().in(via, name) == null) {
        return false;
      } else if (!call) {
        names.add(name);
      }
      at = name.span().to() - 1;
    }
    return true;
  }
}
