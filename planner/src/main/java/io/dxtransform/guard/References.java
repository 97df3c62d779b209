package io.dxtransform.guard;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds each place in SQL text through which the source might run code. A reference too many costs
 * a look-up, so in doubt a word counts.
 */
final class References {
  /** Words that often precede a parenthesis and are reserved everywhere. */
  private static final Words RESERVED =
      new Words(
          "SELECT FROM WHERE AND OR NOT IN ON USING AS WHEN THEN ELSE HAVING UNION ALL VALUES");

  /** Keywords and types of MySQL's that are not reserved, so that a function can have the name. */
  private static final Words GRAMMAR =
      new Words("DATETIME TIMESTAMP TIME BIT TEXT ENUM NCHAR NVARCHAR AGAINST COLUMNS ANY SOME");

  private static final Words PUNCTUATION = new Words("( ) [ ] { } , ; . :: : :=");
  private static final Words BEFORE_A_VALUE =
      new Words("SELECT DISTINCT FROM WHERE HAVING AND OR NOT ON WHEN THEN ELSE");
  private static final Words CLAUSES_WITH_BY = new Words("ORDER GROUP PARTITION");

  /** On H2, only a statement with one of these can name a domain. */
  private static final Words NAME_A_TYPE = new Words("CAST CONVERT :: TABLE TABLE_DISTINCT OF");

  /** The operators that PostgreSQL looks up for a keyword, or for another spelling. */
  private static final Map<String, String> IMPLIED = new HashMap<>();

  static {
    IMPLIED.put("!=", "<>");
    IMPLIED.put("LIKE", "~~ !~~");
    IMPLIED.put("ILIKE", "~~* !~~*");
    IMPLIED.put("SIMILAR", "~ !~");
    IMPLIED.put("BETWEEN", "< <= > >=");
    IMPLIED.put("IN", "= <>");
    IMPLIED.put("CYCLE", "= <>");
    Stream.of("CASE", "NULLIF", "DISTINCT", "USING", "NATURAL")
        .forEach(word -> IMPLIED.put(word, "="));
  }

  private final Tokens tokens;
  private final Dialect dialect;
  private final String home;
  private final boolean userOperators;
  private final boolean namesTypes;
  private final Set<Reference> found = new LinkedHashSet<>();
  private final Map<DottedName, Reference> calls = new LinkedHashMap<>();

  private References(Tokens tokens, Dialect dialect, String home) {
    this.tokens = tokens;
    this.dialect = dialect;
    this.home = home;
    userOperators = dialect.has(Trait.USER_OPERATORS);
    namesTypes =
        userOperators
            || (dialect.has(Trait.DOMAINS)
                && tokens.slice(tokens.all()).stream().anyMatch(NAME_A_TYPE::has));
    if (userOperators) {
      addOperatorsAndCasts();
    }
  }

  /**
   * The references of a statement or view whose tables are resolved.
   *
   * @param home as for {@link Reference#within}
   */
  static References in(Outline outline, Dialect dialect, String home) {
    References references = new References(outline.tokens(), dialect, home);
    Map<String, List<FromItem>> items = new HashMap<>();
    for (FromItem item : outline.items()) {
      Token exposed = item.exposedName();
      if (exposed != null) {
        items
            .computeIfAbsent(dialect.columnKey(exposed.value()), key -> new ArrayList<>())
            .add(item);
      }
    }
    Set<Integer> stars = new HashSet<>();
    outline
        .blocks()
        .forEach(
            block ->
                block.outputs().stream()
                    .filter(SelectItem::isPlainStar)
                    .forEach(star -> stars.add(star.span().from())));
    boolean wholeRows = false;
    for (DottedName name : outline.names()) {
      boolean column = isColumn(name, items, dialect);
      references.add(name, column);
      wholeRows |=
          name.isStar()
              ? !stars.contains(name.span().from())
              : !column
                  && (name.qualifier() != null
                      || items.containsKey(dialect.columnKey(name.last().value())));
    }
    for (FromItem item : outline.items()) {
      SourceTable table = item.table();
      if (table != null && references.userOperators) {
        table.relation().columnTypes().forEach(references::addType);
        if (wholeRows) {
          references.addType(table.name());
        }
      }
    }
    return references;
  }

  /** The references of a {@link Routine#signature}, in which users' types have their schemas. */
  static References inSignature(Tokens tokens, Dialect dialect) {
    References references = new References(tokens, dialect, "");
    for (DottedName name : namesIn(tokens)) {
      references.add(name, true);
      if (name.qualifier() != null && references.userOperators) {
        references.add(Reference.Kind.TYPE, name);
      }
    }
    return references;
  }

  /** The references of a PostgreSQL function's body, any word of which may be a table's name. */
  static References inBody(Tokens tokens, Dialect dialect, String home) {
    References references = new References(tokens, dialect, home);
    references.found.add(Reference.ALL_CASTS);
    for (DottedName name : namesIn(tokens)) {
      references.add(name, false);
      Token qualifier = name.qualifier();
      if (tokens.are(name.span().to(), "%", "TYPE") && qualifier != null) {
        references.add(Reference.Kind.TYPE, "", qualifier.value());
      } else if (!name.isStar()
          && !RESERVED.has(name.last())
          && !tokens.are(name.span().to(), "%", "ROWTYPE")) {
        references.add(Reference.Kind.RELATION, name);
      }
    }
    return references;
  }

  private static List<DottedName> namesIn(Tokens tokens) {
    List<DottedName> names = new ArrayList<>();
    for (int at = 0; at < tokens.size(); at++) {
      DottedName name = DottedName.at(tokens, at);
      if (name != null) {
        names.add(name);
        at = name.span().to() - 1;
      }
    }
    return names;
  }

  Set<Reference> all() {
    return found;
  }

  /** Each name that a parenthesis follows. */
  Map<DottedName, Reference> calls() {
    return calls;
  }

  /**
   * Whether the qualifier can only be a table that has such a column, which wins over a function.
   */
  private static boolean isColumn(
      DottedName name, Map<String, List<FromItem>> items, Dialect dialect) {
    Token qualifier = name.qualifier();
    List<FromItem> named =
        qualifier == null ? null : items.get(dialect.columnKey(qualifier.value()));
    return named != null
        && named.stream()
            .allMatch(
                item -> {
                  SourceTable table = item.table();
                  return table != null
                      && item.aliasColumns().isEmpty()
                      && table.position(name.last().value()) >= 0;
                });
  }

  private void add(DottedName name, boolean isColumn) {
    int from = name.span().from();
    Token before = tokens.get(from - 1);
    Token after = tokens.get(name.span().to());
    boolean newTable = tokens.get(0).is("CREATE") && (before.is("TABLE") || before.is("EXISTS"));
    if (name.isStar() || newTable || RESERVED.has(name.last())) {
      return;
    } else if (after.is("(") || after.is("}") || before.is("CALL")) {
      addCall(name);
    } else if (userOperators && (before.is(".") || !isColumn)) {
      name.parts().stream()
          .skip(before.is(".") ? 0 : 1)
          .forEach(part -> add(Reference.Kind.ATTRIBUTE, "", part.value()));
    }
    if (namesTypes && (after.type() == Token.Type.STRING || isInTypePosition(from))) {
      add(Reference.Kind.TYPE, name);
    }
  }

  private void addCall(DottedName name) {
    int open = name.span().to();
    if (userOperators) {
      calls.put(name, add(Reference.Kind.CALL, name));
    } else if (!isGrammar(name)) {
      Token last = name.last();
      String spelling =
          (last.type() == Token.Type.WORD ? last.text() : dialect.quote(last.value()))
              + (tokens.get(open).lead().isEmpty() ? "(" : " (");
      Reference call = reference(Reference.Kind.CALL, name).spelled(spelling);
      found.add(call);
      calls.put(name, call);
    }
  }

  /** As in {@code CAST(x AS DATETIME(3))} or {@code = ANY (SELECT}, where no call can stand. */
  private boolean isGrammar(DottedName name) {
    int at = name.span().from();
    Token before = tokens.get(at - 1);
    return GRAMMAR.has(name.last())
        && !dialect.has(Trait.DOMAINS)
        && (before.is(")")
            || before.is("AS")
            || before.type() == Token.Type.STRING
            || before.type() == Token.Type.QUOTED_NAME
            || tokens.get(at - 2).is("DECLARE")
            || tokens.get(at + 2).is("SELECT"));
  }

  /** A type follows {@code ::}, AS, RETURNING or a column's name, and on H2 CONVERT's comma. */
  private boolean isInTypePosition(int at) {
    Token before = tokens.get(at - 1);
    if (before.type() == Token.Type.SYMBOL) {
      return before.is("::") || (!userOperators && before.is(","));
    }
    return before.isName()
        && !BEFORE_A_VALUE.has(before)
        && !(before.is("BY") && CLAUSES_WITH_BY.has(tokens.get(at - 2)));
  }

  private void addOperatorsAndCasts() {
    found.add(Reference.IMPLICIT_CASTS);
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      // OPERATOR(schema.+) finds an operator that the search path does not.
      String schema =
          tokens.get(at - 1).is(".") && tokens.get(at + 1).is(")")
              ? tokens.get(at - 2).value()
              : "";
      String implied = IMPLIED.get(token.keyword());
      if (implied != null) {
        Arrays.stream(implied.split(" ", -1))
            .forEach(symbol -> add(Reference.Kind.OPERATOR, schema, symbol));
      } else if (token.is("::") || token.is("CAST")) {
        found.add(Reference.ALL_CASTS);
      } else if (token.type() == Token.Type.SYMBOL && !PUNCTUATION.has(token) && !isStar(at)) {
        add(Reference.Kind.OPERATOR, schema, token.text());
      }
    }
  }

  /** An operator has an operand after it, unless it is named in OPERATOR(...). */
  private boolean isStar(int at) {
    Token after = tokens.get(at + 1);
    return tokens.get(at).is("*")
        && (after.is("FROM")
            || after.is(",")
            || (after.is(")") && tokens.get(at - 1).is("(") && !tokens.get(at - 2).is("OPERATOR")));
  }

  private void addType(Name type) {
    found.add(new Reference(Reference.Kind.TYPE, type.schema(), type.name()));
  }

  private Reference reference(Reference.Kind kind, DottedName name) {
    Token qualifier = name.qualifier();
    return new Reference(kind, qualifier == null ? "" : qualifier.value(), name.last().value())
        .within(home);
  }

  private Reference add(Reference.Kind kind, DottedName name) {
    Reference reference = reference(kind, name);
    found.add(reference);
    return reference;
  }

  private void add(Reference.Kind kind, String schema, String name) {
    found.add(new Reference(kind, schema, name).within(home));
  }
}
