package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** Scans one FROM clause: wherever a table can stand, it finds an item or refuses. */
final class FromScanner {
  private static final Words NO_ALIASES = new Words("ON USING TABLESAMPLE WITH FOR");
  private static final Words HINTS = new Words("USE IGNORE FORCE");
  private static final Words END_A_WRITE = new Words("SET RETURNING WHEN");
  private static final Words DELTA_TABLES = new Words("OLD NEW FINAL");

  private final Outline outline;
  private final Tokens tokens;
  private final Dialect dialect;
  private final Keywords keywords;
  private final Scope scope;
  private final QueryScanner query;
  private final Block block;
  private int group;

  FromScanner(Outline outline, Dialect dialect, Scope scope, QueryScanner query, Block block) {
    this.outline = outline;
    this.tokens = outline.tokens();
    this.dialect = dialect;
    this.keywords = new Keywords(tokens, dialect);
    this.scope = scope;
    this.query = query;
    this.block = block;
  }

  /** Reads the table that an INSERT or MERGE writes to, and returns the index after its name. */
  int target(int at) throws SQLException {
    return name(add(new FromItem(block)), at);
  }

  /** Returns the index at which the clause ends. */
  int scan(int from, int to) throws SQLException {
    int at = from;
    boolean preserved = false;
    boolean optional = false;
    while (true) {
      if (at >= to) {
        throw Outline.unclassified(tokens.get(at - 1));
      }
      at = item(new FromItem(block), at, to);
      FromItem item = block.items.get(block.items.size() - 1);
      item.preserved = preserved;
      item.optional = optional;
      item.group = group;
      at = conditions(item, at, to);
      int join = at < to ? keywords.join(at) : -1;
      if (join < 0 && (at >= to || !tokens.get(at).is(","))) {
        return at;
      }
      group += join < 0 ? 1 : 0;
      preserved = false;
      optional = false;
      for (; at < join; at++) {
        preserved |= tokens.get(at).is("RIGHT") || tokens.get(at).is("FULL");
        optional |=
            tokens.get(at).is("LEFT")
                || tokens.get(at).is("FULL")
                || tokens.are(at, "OUTER", "APPLY");
        block.outerJoins |= preserved || tokens.get(at).is("LEFT") || tokens.get(at).is("OUTER");
        block.naturalJoins |= tokens.get(at).is("NATURAL");
      }
      at++;
    }
  }

  private FromItem add(FromItem item) {
    block.items.add(item);
    outline.items.add(item);
    return item;
  }

  /** Reads what stands where a table can, with its alias. */
  private int item(FromItem item, int from, int to) throws SQLException {
    boolean lateral = tokens.get(from).is("LATERAL") && !isAliasOrEnd(from + 1, to);
    int at = lateral ? from + 1 : from;
    if (tokens.get(at).is("(") && !keywords.startsQuery(at)) {
      return nestedJoin(item, at, to);
    }
    add(item);
    List<Block> inner = Collections.emptyList();
    DottedName function = DottedName.at(tokens, at);
    if (tokens.get(at).is("(")) {
      boolean nested = lateral || query.role() == Block.Role.NESTED;
      inner = query.inside(at, nested ? Block.Role.NESTED : Block.Role.TABLE);
      at = tokens.after(at);
    } else if (tokens.get(at).is("ONLY") && dialect.hasKeyword("ONLY")) {
      item.only = true;
      boolean wrapped = tokens.get(at + 1).is("(");
      int end = name(item, at + (wrapped ? 2 : 1));
      if (wrapped && end != tokens.partner(at + 1)) {
        throw Outline.unclassified(tokens.get(at));
      }
      at = wrapped ? end + 1 : end;
    } else if (tokens.are(at, "ROWS", "FROM", "(")
        || (DELTA_TABLES.has(tokens.get(at)) && tokens.are(at + 1, "TABLE", "("))) {
      at = expression(at + 2);
    } else if (function != null && tokens.get(function.span().to()).is("(")) {
      at = expression(function.span().to());
    } else {
      at = name(item, at);
      at += at < to && tokens.get(at).is("*") ? 1 : 0;
    }
    at = aliasAndHints(item, at, to);
    item.span = new Span(from, at);
    item.namingBlock = inner.isEmpty() ? null : inner.get(0);
    for (Block each : inner) {
      each.renamed = !item.aliasColumns.isEmpty();
      if (inner.size() == 1 && !each.isPositional()) {
        item.query = each;
        each.holder = item;
      }
    }
    return at;
  }

  /**
   * Whether a word before this token is a table's name and not LATERAL, where that is no keyword.
   */
  private boolean isAliasOrEnd(int at, int to) {
    DottedName name = DottedName.at(tokens, at);
    return at >= to || !tokens.get(name == null ? at : name.span().to()).is("(");
  }

  private int nestedJoin(FromItem item, int open, int to) throws SQLException {
    int before = block.items.size();
    if (scan(open + 1, tokens.partner(open)) != tokens.partner(open)) {
      throw Outline.unclassified(tokens.get(open + 1));
    }
    block.nestedJoins |= block.items.size() > before + 1;
    int at = aliasAndHints(item, tokens.after(open), to);
    FromItem first = block.items.get(before);
    if (block.items.size() == before + 1 && item.extras.isEmpty() && item.aliasColumns.isEmpty()) {
      // A table may stand alone in parentheses, but the subquery that takes its place may not.
      first.span = new Span(open, at);
      first.alias = item.alias == null ? first.alias : item.alias;
    } else {
      block.hiddenNames |= item.alias != null;
      add(item);
    }
    return at;
  }

  private int name(FromItem item, int at) throws SQLException {
    DottedName name = DottedName.at(tokens, at);
    if (name == null
        || name.isStar()
        || name.parts().size() > 3
        || tokens.get(name.span().to()).is(".")) {
      throw Outline.unclassified(tokens.get(at));
    }
    item.name = name;
    item.cte = block.writes && block.items.size() == 1 ? null : scope.find(name, dialect);
    outline.structure.set(at, name.span().to());
    return name.span().to();
  }

  private int aliasAndHints(FromItem item, int from, int to) throws SQLException {
    int at = from;
    if (at < to && tokens.are(at, "PARTITION", "(")) {
      at = extra(item, at, at + 1);
    }
    at += at < to && tokens.are(at, "WITH", "ORDINALITY") ? 2 : 0;
    boolean as = at < to && tokens.get(at).is("AS");
    at += as ? 1 : 0;
    if (at < to && tokens.get(at).isName() && (as || mayBeAlias(at))) {
      item.alias = tokens.get(at);
      outline.structure.set(at++);
      if (at < to && tokens.get(at).is("(")) {
        item.aliasColumns = new Span(at, tokens.after(at));
        at = expression(at);
      }
    }
    while (at < to && isHint(at)) {
      int open = at + 2;
      while (open < Math.min(to, at + 5) && !tokens.get(open).is("(")) {
        open++;
      }
      at = extra(item, at, open);
    }
    if (at < to && tokens.get(at).is("TABLESAMPLE") && tokens.get(at + 2).is("(")) {
      at = extra(item, at, at + 2);
      at = tokens.are(at, "REPEATABLE", "(") ? extra(item, at, at + 1) : at;
    }
    return at;
  }

  private boolean mayBeAlias(int at) {
    return !NO_ALIASES.has(tokens.get(at)) && !isHint(at) && !ends(at) && keywords.join(at) < 0;
  }

  private boolean isHint(int at) {
    return HINTS.has(tokens.get(at))
        && (tokens.get(at + 1).is("INDEX") || tokens.get(at + 1).is("KEY"));
  }

  private int extra(FromItem item, int from, int open) throws SQLException {
    if (!tokens.get(open).is("(")) {
      throw Outline.unclassified(tokens.get(from));
    }
    int blocks = outline.blocks.size();
    int end = expression(open);
    item.understood &= outline.blocks.size() == blocks;
    item.extras.add(new Span(from, end));
    return end;
  }

  /** Reads up to the next table or the end of the clause. */
  private int conditions(FromItem item, int from, int to) throws SQLException {
    int at = from;
    int on = -1;
    int conditions = 0;
    while (at < to && !tokens.get(at).is(",") && keywords.join(at) < 0 && !ends(at)) {
      Token token = tokens.get(at);
      if (token.is("ON") || token.is("USING")) {
        conditions++;
        on = token.is("ON") ? at + 1 : -1;
        item.using =
            token.is("USING") && tokens.opens(at + 1)
                ? new Span(at + 1, tokens.after(at + 1))
                : item.using;
      } else if (token.is("SELECT")
          || token.is("TABLE")
          || token.is(";")
          || (token.is("FROM") && !keywords.isFromOfExpression(at))) {
        throw Outline.unclassified(token);
      }
      item.understood &= conditions > 0;
      at = expression(at);
    }
    // Conditions in a row close joins that were opened one inside the other.
    block.nestedJoins |= conditions > 1;
    item.on = on < 0 || conditions > 1 ? Span.EMPTY : new Span(on, at);
    return at;
  }

  private boolean ends(int at) {
    Token token = tokens.get(at);
    boolean endsWrite =
        block.writes
            && ((END_A_WRITE.has(token) && !tokens.get(at + 1).is(",") && endsWrite(at))
                || (token.is("USING")
                    && !(tokens.get(at + 1).is("(")
                        && keywords.isNameList(at + 1)
                        && block.items.size() > 1)));
    return endsWrite || keywords.clause(at) != null || keywords.combines(at) || endsInsert(at);
  }

  private boolean endsWrite(int at) {
    Token next = tokens.get(at + 1);
    return !tokens.get(at).is("WHEN") || next.is("MATCHED") || tokens.are(at + 1, "NOT", "MATCHED");
  }

  /** What follows the query of an INSERT. Both words are reserved where they mean this. */
  private boolean endsInsert(int at) {
    return dialect.hasKeyword(tokens.get(at).keyword())
        && (tokens.get(at).is("RETURNING") || tokens.get(at).is("DO"));
  }

  private int expression(int at) throws SQLException {
    query.recordOwner(at);
    if (tokens.opens(at)) {
      query.inside(at, Block.Role.NESTED);
    }
    return tokens.after(at);
  }
}
