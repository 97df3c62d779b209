package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Scans a statement, or the inside of one pair of brackets, for query blocks. It knows no grammar
 * of expressions: a table can only follow a few keywords, and it refuses those where it cannot
 * place them.
 */
final class QueryScanner {
  private static final Words WRITES = new Words("INSERT REPLACE UPDATE DELETE MERGE");
  private static final Words WRITE_OPTIONS =
      new Words("LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK IGNORE INTO");
  private static final Words TAKE_FROM =
      new Words("EXTRACT SUBSTRING SUBSTR MID TRIM OVERLAY TRIM_ORACLE");
  private static final Words SELECT_OPTIONS =
      new Words(
          "DISTINCT DISTINCTROW HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT"
              + " SQL_BUFFER_RESULT SQL_CACHE SQL_NO_CACHE SQL_CALC_FOUND_ROWS");

  private final Outline outline;
  private final Tokens tokens;
  private final Dialect dialect;
  private final Keywords keywords;
  private final @Nullable Block outer;
  private final Block.Role role;
  private final List<Block> found = new ArrayList<>(0);
  private Scope scope;
  private @Nullable Block block;
  private Block.Clause clause = Block.Clause.OTHER;
  private Block.Clause outerClause = Block.Clause.OTHER;
  private int clauseStart;
  private boolean combined;

  QueryScanner(
      Outline outline, Dialect dialect, Scope scope, @Nullable Block outer, Block.Role role) {
    this.outline = outline;
    this.tokens = outline.tokens();
    this.dialect = dialect;
    this.keywords = new Keywords(tokens, dialect);
    this.scope = scope;
    this.outer = outer;
    this.role = role;
  }

  /** Scans the inside of the brackets that open at an index, and returns its own blocks. */
  List<Block> inside(int open, Block.Role innerRole) throws SQLException {
    QueryScanner inner =
        new QueryScanner(outline, dialect, scope, block == null ? outer : block, innerRole);
    inner.outerClause = block == null ? outerClause : clause;
    List<Block> blocks = inner.scan(new Span(open + 1, tokens.partner(open)));
    blocks.forEach(each -> each.existsQuery = tokens.get(open - 1).is("EXISTS"));
    return blocks;
  }

  List<Block> scan(Span span) throws SQLException {
    int at = span.from();
    if (tokens.get(at).is("WITH")) {
      at = with(at);
    }
    boolean starts = role == Block.Role.TOP || tokens.get(at + 1).isName();
    if (at < span.to() && WRITES.has(tokens.get(at)) && starts) {
      at = write(at, span.to());
    }
    while (at < span.to()) {
      recordOwner(at);
      if (tokens.opens(at)) {
        inside(at, Block.Role.NESTED);
        at = tokens.after(at);
      } else {
        at = step(at, span);
      }
    }
    close(span.to());
    found.forEach(each -> each.combined = combined);
    return found;
  }

  /** Notes which block and clause a token is in. */
  void recordOwner(int at) {
    outline.owners[at] = block == null ? outer : block;
    outline.clauses[at] = block == null ? outerClause : clause;
  }

  private int step(int at, Span span) throws SQLException {
    Token token = tokens.get(at);
    boolean selecting = block != null && clause == Block.Clause.SELECT;
    if (token.keyword().isEmpty()) {
      return at + 1;
    } else if (token.is(";")) {
      throw Outline.unclassified(token);
    } else if (selecting && token.is("AS") && at + 1 < span.to() && tokens.get(at + 1).isName()) {
      // Any keyword can be a label.
      recordOwner(at + 1);
      return at + 2;
    } else if (token.is("FROM")) {
      return from(at, span);
    } else if (keywords.combines(at)) {
      close(at);
      combined = true;
    } else if (token.is("SELECT") && !selecting) {
      return select(at);
    } else if (token.is("TABLE")
        && !selecting
        && tokens.get(at + 1).isName()
        && at + 1 < span.to()) {
      outline.tableCommands.add(at);
      open(at);
      return tables(at + 1, span.to());
    } else if (token.is("WITH") && !selecting && keywords.cteBody(at + 1, true) > 0) {
      return with(at);
    } else if (token.is("USING") && block != null && block.writes && !tokens.are(at - 2, "ORDER")) {
      return tables(at + 1, span.to());
    } else if (!selecting && keywords.joins(at)) {
      throw Outline.unclassified(token);
    } else {
      return clause(at);
    }
    return at + 1;
  }

  private int clause(int at) {
    Block.Clause next = keywords.clause(at);
    if (tokens.get(at).is("INTO")) {
      outline.intos.add(at);
    }
    outline.locks |= keywords.locks(at);
    if (next == null || block == null || next == clause) {
      return at + 1;
    }
    boolean keepsKeyword = next == Block.Clause.PAGING || next == Block.Clause.OTHER;
    int after = at + (tokens.get(at + 1).is("BY") ? 2 : 1);
    enter(next, at, keepsKeyword ? at : after);
    return after;
  }

  private int select(int at) {
    Block opened = open(at);
    int first = at + (tokens.get(at + 1).is("ALL") ? 2 : 1);
    while (SELECT_OPTIONS.has(tokens.get(first))) {
      boolean distinct = tokens.get(first).is("DISTINCT") && !tokens.get(first + 1).is("ON");
      opened.distinct |= distinct;
      // mysqldump reads each table with this hint, which changes no result.
      boolean hint = tokens.get(first).is("SQL_NO_CACHE") && dialect.hasKeyword("SQL_NO_CACHE");
      opened.modified |= !distinct && !hint;
      first++;
    }
    opened.modified |= tokens.get(first).is("TOP") && dialect.hasKeyword("TOP");
    clause = Block.Clause.SELECT;
    clauseStart = first;
    return first;
  }

  private int from(int at, Span span) throws SQLException {
    if (keywords.isFromOfExpression(at)) {
      return at + 1;
    } else if (block == null && TAKE_FROM.has(tokens.get(span.from() - 2))) {
      return at + 1;
    } else if (block == null || (!block.writes && !block.items.isEmpty())) {
      throw Outline.unclassified(tokens.get(at));
    }
    enter(Block.Clause.FROM, at, at + 1);
    return tables(at + 1, span.to());
  }

  private int tables(int from, int to) throws SQLException {
    if (clause != Block.Clause.FROM) {
      enter(Block.Clause.FROM, from, from);
    }
    return new FromScanner(outline, dialect, scope, this, Objects.requireNonNull(block))
        .scan(from, to);
  }

  private int write(int keyword, int to) throws SQLException {
    Block opened = open(keyword);
    opened.writes = true;
    int at = keyword + 1;
    while (WRITE_OPTIONS.has(tokens.get(at))) {
      at++;
    }
    if (tokens.get(keyword).is("DELETE")) {
      if (!tokens.get(at).is("FROM") && !tokens.split(new Span(at, to), "FROM").isEmpty()) {
        // MySQL's list of targets names tables of the FROM clause; H2 may leave FROM out.
        return dialect.has(Trait.MULTI_TABLE_WRITES) ? at : tables(at, to);
      }
      return at;
    } else if (tokens.get(keyword).is("UPDATE")) {
      return tables(at, to);
    }
    return new FromScanner(outline, dialect, scope, this, opened).target(at);
  }

  private int with(int keyword) throws SQLException {
    boolean recursive =
        tokens.get(keyword + 1).is("RECURSIVE") && keywords.cteBody(keyword + 1, false) < 0;
    List<DottedName> names = new ArrayList<>();
    int at = keyword + (recursive ? 1 : 0);
    do {
      int body = keywords.cteBody(at + 1, false);
      if (body < 0) {
        throw Outline.unclassified(tokens.get(at));
      }
      names.add(Objects.requireNonNull(DottedName.at(tokens, at + 1)));
      at = keywords.afterCte(tokens.after(body));
      outline.searchAndCycleClauses.add(new Span(tokens.after(body), at));
    } while (tokens.get(at).is(","));
    scope = new Scope(scope);
    if (recursive && dialect.has(Trait.FORWARD_CTES)) {
      names.forEach(name -> scope.declare(name, dialect));
    }
    for (DottedName name : names) {
      int start = name.span().from();
      outline.ctes.add(name);
      outline.structure.set(start);
      if (recursive) {
        scope.declare(name, dialect);
      }
      for (Block body :
          inside(
              keywords.cteBody(start, false),
              role == Block.Role.NESTED ? role : Block.Role.TABLE)) {
        body.renamed = tokens.get(start + 1).is("(");
        outline.cteQueries.putIfAbsent(name, body);
      }
      scope.declare(name, dialect);
    }
    return at;
  }

  private Block open(int at) {
    close(at);
    Block opened = new Block(outer, role);
    outline.blocks.add(opened);
    found.add(opened);
    block = opened;
    clause = Block.Clause.OTHER;
    clauseStart = at;
    return opened;
  }

  private void enter(Block.Clause next, int end, int start) {
    Block current = Objects.requireNonNull(block);
    Span span = new Span(clauseStart, end);
    // A clause that comes twice is not what we take it for, so nothing may build on the block.
    current.modified |= current.clauses.put(clause, span) != null;
    if (clause == Block.Clause.SELECT) {
      tokens.split(span, ",").forEach(item -> current.outputs.add(new SelectItem(tokens, item)));
    }
    clause = next;
    clauseStart = start;
  }

  private void close(int end) {
    if (block != null) {
      enter(Block.Clause.OTHER, end, end);
      block = null;
    }
  }

  Block.Role role() {
    return role;
  }
}
