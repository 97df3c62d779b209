package io.dxtransform.protection;

import io.dxtransform.catalog.Name;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Operand;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import io.dxtransform.table.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * One {@code dx_where} as SQL that means the same inside any statement of the user's. On the table
 * {@code shop.orders}, with {@code region} set to {@code d'Or}:
 *
 * <pre>
 * EXISTS (SELECT 1 FROM stores s WHERE s.id = orders.store AND s.region = '${region}')
 * (EXISTS (SELECT 1 FROM "shop"."stores" s WHERE s.id = dx_row.store AND s.region = 'd''Or'))
 * </pre>
 */
final class WhereStep {
  /** Stands for a variable until the text has been cut into tokens. */
  private static final Pattern MARK = Pattern.compile("dxvariable(\\d+)x");

  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  /** Tokens whose meaning a session's zone, styles or lexical modes can change. */
  private static final Pattern DEPENDS_ON_SETTINGS =
      Pattern.compile(
          "NOW|AGE|INTERVAL|CUR.*|LOCALTIME.*|.*(DATE|TIME).*|TO_CHAR|\\|\\||'.*\\\\.*",
          Pattern.DOTALL);

  private final ProtectedCatalog catalog;
  private final Dialect dialect;
  private final SourceTable table;
  private final RowCondition condition;
  private final Outline outline;
  private final int start;

  WhereStep(ProtectedCatalog catalog, SourceTable table, RowCondition condition)
      throws SQLException {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.table = table;
    this.condition = condition;
    List<Token> query =
        new ArrayList<>(read("SELECT 1 FROM " + dialect.quote(table.name()) + " WHERE"));
    start = query.size();
    List<Token> typed;
    try {
      typed = new ArrayList<>(read(marked()));
      if (typed.isEmpty()
          || new Tokens(typed).split(new Span(0, typed.size()), ";").get(0).size() < typed.size()) {
        throw SqlState.BAD_ARGUMENT.error("it is not one condition");
      }
      query.addAll(read(" ("));
      query.addAll(withValues(typed));
      query.addAll(read(")"));
      outline = Outline.of(new Tokens(query), dialect);
    } catch (SQLException e) {
      throw condition.error(
          "the condition cannot be used: " + StringUtils.removeEnd(e.getMessage(), "."));
    }
    resolveTables();
    if (dependsOnSettings() && !dialect.settings().readsAsAtConnect()) {
      throw SqlState.refusal(
          "to read " + table.name(),
          "its dx_where depends on the session's time zone, date style or SQL mode, and one of them has changed",
          "Set it back, or choose it in the URL");
    }
  }

  private List<Token> read(String sql) throws SQLException {
    return Lexer.read(sql, dialect);
  }

  private String marked() {
    StringBuilder text = new StringBuilder(condition.parts().get(0));
    for (int i = 0; i < condition.values().size(); i++) {
      text.append("dxvariable").append(i).append('x').append(condition.parts().get(i + 1));
    }
    return text.toString();
  }

  /** Puts each value in its mark's place, as data, and leaves comments out. */
  private List<Token> withValues(List<Token> marked) throws SQLException {
    List<Token> tokens = new ArrayList<>();
    for (Token token : marked) {
      Matcher mark = MARK.matcher(token.text());
      if (token.type() == Token.Type.PARAMETER) {
        throw SqlState.BAD_ARGUMENT.error("it has a parameter");
      } else if (!mark.find() || condition.values().isEmpty()) {
        tokens.add(token.withLead(token.lead().isEmpty() ? "" : " "));
      } else if (token.text().startsWith("'") && !token.text().contains("\\dxvariable")) {
        tokens.addAll(read(" " + filled(token.text())));
      } else if (mark.matches() && NUMBER.matcher(value(mark)).matches()) {
        tokens.addAll(read(" (" + value(mark) + ")"));
      } else {
        throw SqlState.BAD_ARGUMENT.error(
            "a variable must be a number, or stand inside a plain '...' string");
      }
    }
    return tokens;
  }

  private String value(Matcher mark) {
    return condition.values().get(Integer.parseInt(mark.group(1)));
  }

  private String filled(String literal) throws SQLException {
    StringBuffer text = new StringBuffer();
    Matcher mark = MARK.matcher(literal);
    while (mark.find()) {
      String value =
          dialect.settings().backslashEscapes() ? value(mark).replace("\\", "\\\\") : value(mark);
      mark.appendReplacement(text, Matcher.quoteReplacement(value.replace("'", "''")));
    }
    return mark.appendTail(text).toString();
  }

  /** A name without a schema is looked for beside the table first, whatever the session's path. */
  private void resolveTables() throws SQLException {
    for (FromItem item : outline.items()) {
      DottedName name = item.name();
      if (name == null || item.cte() != null) {
        continue;
      }
      SourceTable beside =
          name.qualifier() == null
              ? catalog.find(new Name(table.name().schema(), name.last().value()))
              : null;
      SourceTable found =
          item == outline.items().get(0)
              ? table
              : beside != null ? beside : catalog.find(name.values());
      if (found != null) {
        item.resolveTo(found);
      } else if (!name.last().is("DUAL")) {
        throw condition.error(
            "the condition reads " + name + ", which is no table that this login can see");
      }
    }
  }

  private boolean dependsOnSettings() {
    Set<String> styled = new HashSet<>();
    for (FromItem item : outline.items()) {
      SourceTable read = item.table();
      for (Field field :
          read == null ? Collections.<Field>emptyList() : read.relation().table().fields()) {
        if (String.valueOf(field.type().sourceName())
            .matches("(?i).*(date|time|tstz|interval).*")) {
          styled.add(dialect.columnKey(field.name()));
        }
      }
    }
    boolean modes = dialect.has(Trait.MODAL_OPERATORS);
    return outline.tokens().slice(start, outline.tokens().size()).stream()
        .anyMatch(
            token ->
                (token.isName() && styled.contains(dialect.columnKey(token.value())))
                    || DEPENDS_ON_SETTINGS
                        .matcher(token.isName() ? token.keyword() : token.text())
                        .matches()
                    || (modes && (token.is("NOT") || token.text().startsWith("\""))));
  }

  boolean isSimple() {
    Block top = outline.blocks().get(0);
    // The types that count are the raw ones.
    outline.items().get(0).resolveTo(table.unprotected());
    return new Conditions(
                outline.tokens(),
                dialect,
                new Origins(dialect),
                number -> Operand.UNSAFE,
                false,
                false)
            .whole(top, top.span(Block.Clause.WHERE))
        != null;
  }

  String sql() throws SQLException {
    Edits edits = new Edits(outline, catalog.dialect(), catalog.raw());
    FromItem own = outline.items().get(0);
    for (FromItem item : outline.items()) {
      SourceTable read = item.table();
      if (read != null && item != own) {
        edits.replace(Objects.requireNonNull(item.name()).span(), dialect.quote(read.name()));
      }
    }
    Origins origins = new Origins(dialect);
    for (DottedName name : outline.names()) {
      Token qualifier = name.qualifier();
      FromItem item =
          qualifier == null ? null : origins.named(outline.owner(name.span().from()), name);
      // A partition's condition was written for its parent.
      boolean parent =
          qualifier != null
              && item == null
              && table.relation().ancestors().stream()
                  .anyMatch(each -> each.name().equals(qualifier.value()));
      if ((item == own || parent) && !outline.tokens().opens(name.span().to())) {
        edits.replace(new Span(name.span().from(), name.span().to() - 2), SourceCondition.ALIAS);
      }
    }
    List<Token> query = edits.apply();
    return Sql.text(query.subList(start, query.size()));
  }
}
