package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A statement's query blocks and FROM items, and which tokens belong to each. */
public final class Outline {
  final List<Block> blocks = new ArrayList<>();
  final List<FromItem> items = new ArrayList<>();
  final List<DottedName> ctes = new ArrayList<>();
  final Map<DottedName, Block> cteQueries = new HashMap<>();
  final List<Integer> tableCommands = new ArrayList<>();
  final List<Integer> intos = new ArrayList<>();
  final List<Span> searchAndCycleClauses = new ArrayList<>();
  final BitSet structure = new BitSet();
  final @Nullable Block[] owners;
  final Block.@Nullable Clause[] clauses;
  boolean locks;
  private final Tokens tokens;

  Outline(Tokens tokens) {
    this.tokens = tokens;
    owners = new Block[tokens.size()];
    clauses = new Block.Clause[tokens.size()];
  }

  /** Scans queries, and refuses text in which a table reference could hide. */
  public static Outline of(Tokens tokens, Dialect dialect) throws SQLException {
    return of(tokens, tokens.split(tokens.all(), ";"), dialect);
  }

  /** Scans only these parts, each as a query or as DML. */
  public static Outline of(Tokens tokens, List<Span> parts, Dialect dialect) throws SQLException {
    Outline outline = new Outline(tokens);
    for (Span statement : parts) {
      new QueryScanner(outline, dialect, new Scope(null), null, Block.Role.TOP).scan(statement);
    }
    for (FromItem item : outline.items) {
      DottedName cte = item.cte;
      if (cte != null) {
        item.cteQuery = outline.cteQueries.get(cte);
        item.namingBlock = item.cteQuery;
        item.cteColumns = new Span(cte.span().to(), tokens.after(cte.span().to()));
      }
    }
    return outline;
  }

  static SQLException unclassified(Token token) {
    return SqlState.refusal(
        "the statement",
        "it cannot tell which tables are read near \""
            + StringUtils.abbreviate(token.text(), 40)
            + "\"",
        "Check the syntax there, or write it in a plainer way");
  }

  public Tokens tokens() {
    return tokens;
  }

  public List<Block> blocks() {
    return blocks;
  }

  public List<FromItem> items() {
    return items;
  }

  /** Where each WITH query is declared. */
  public List<DottedName> ctes() {
    return ctes;
  }

  /** Where TABLE stands for SELECT * FROM. */
  public List<Integer> tableCommands() {
    return tableCommands;
  }

  /** Where INTO sends a query's rows elsewhere than to the client. */
  public List<Integer> intos() {
    return intos;
  }

  /** Whether it asks for row locks. */
  public boolean locks() {
    return locks;
  }

  /** The innermost block that a token is in, or null. */
  public @Nullable Block owner(int at) {
    return owners[at];
  }

  /** The clause of that block that the token is in. */
  public Block.Clause clause(int at) {
    Block.Clause clause = clauses[at];
    return clause == null ? Block.Clause.OTHER : clause;
  }

  /** Every dotted name, keywords included, but for those that name or alias a table. */
  public List<DottedName> names() {
    List<DottedName> names = new ArrayList<>();
    for (int at = 0; at < tokens.size(); at++) {
      DottedName name = structure.get(at) ? null : DottedName.at(tokens, at);
      if (name != null) {
        names.add(name);
        at = name.span().to() - 1;
      }
    }
    return names;
  }
}
