package io.dxtransform.syntax;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Replacements for spans of a statement. Where the source labels a column with its text, an edited
 * one gets an alias, so that {@code SELECT (SELECT 1 FROM t)} keeps its label when {@code t} is
 * replaced.
 */
public final class Edits {
  private static final int LONGEST_LABEL = 255;

  private final Outline outline;
  private final Tokens tokens;
  private final Catalog catalog;
  private final Dialect dialect;
  private final TreeMap<Integer, Edit> edits = new TreeMap<>();
  private final Map<Integer, List<Token>> insertions = new HashMap<>();
  private final Map<FromItem, String> aliases = new HashMap<>();
  private final Map<String, List<FromItem>> itemsByName = new HashMap<>();
  private final Map<String, Boolean> clashing = new HashMap<>();
  private @Nullable Set<String> schemaQualified;
  private boolean quotesLiterals;

  public Edits(Outline outline, Dialect dialect, Catalog catalog) {
    this.outline = outline;
    this.tokens = outline.tokens();
    this.catalog = catalog;
    this.dialect = dialect;
    for (FromItem item : outline.items()) {
      Token name = item.exposedName();
      if (name != null) {
        itemsByName
            .computeIfAbsent(dialect.columnKey(name.value()), key -> new ArrayList<>())
            .add(item);
      }
    }
  }

  public boolean isEmpty() {
    return edits.isEmpty();
  }

  /** Whether a label now holds a literal, so that the result fits no statement with another. */
  public boolean quotesLiterals() {
    return quotesLiterals;
  }

  public void replace(Span span, List<Token> replacement) {
    edits.put(span.from(), new Edit(span.to(), replacement));
  }

  public void replace(Span span, String sql) throws SQLException {
    replace(span, read(sql));
  }

  /** Gives each table that has not been replaced the schema in which we found it. */
  public void qualifyTables() throws SQLException {
    for (FromItem item :
        dialect.has(Trait.SEARCH_PATH) ? outline.items() : Collections.<FromItem>emptyList()) {
      DottedName name = item.name();
      SourceTable table = item.table();
      // A synonym keeps its name, since columns may be qualified by it.
      if (name != null
          && table != null
          && name.qualifier() == null
          && !aliases.containsKey(item)
          && dialect
              .columnKey(name.last().value())
              .equals(dialect.columnKey(table.name().name()))) {
        List<Token> qualified = new ArrayList<>(read(dialect.quote(table.name().schema()) + "."));
        qualified.set(0, qualified.get(0).withOrigin(name.last().origin()));
        qualified.add(name.last().withLead(""));
        replace(name.span(), qualified);
      }
    }
  }

  /** Adds SQL before the token at an index. */
  public void insert(int at, String sql) throws SQLException {
    insertions.computeIfAbsent(at, key -> new ArrayList<>()).addAll(read(sql));
  }

  private List<Token> read(String sql) throws SQLException {
    return Lexer.read(sql, dialect);
  }

  /** Puts a query in a table's place, and returns the name that its columns go by. */
  public String substitute(FromItem item, List<Token> query) throws SQLException {
    String alias = aliasAsSubquery(item);
    aliases.put(item, alias);
    List<Token> replacement = new ArrayList<>(read("("));
    replacement.addAll(query);
    replacement.addAll(read(") " + alias));
    replacement.addAll(tokens.slice(item.aliasColumns()));
    replace(item.span(), replacement);
    return alias;
  }

  /** The name by which an item's columns go, once a protected table has been replaced. */
  public String aliasOf(FromItem item) {
    return item.isProtected()
        ? aliasAsSubquery(item)
        : Objects.requireNonNull(item.exposedName()).text();
  }

  private String aliasAsSubquery(FromItem item) {
    Token name = Objects.requireNonNull(item.exposedName());
    return item.alias() == null && clashes(name)
        ? "dx_" + item.span().from() + "_" + tokens.size()
        : name.text();
  }

  /** Whether only its schema tells an item from another, as a subquery has no schema. */
  private boolean clashes(Token name) {
    List<FromItem> others =
        itemsByName.getOrDefault(dialect.columnKey(name.value()), Collections.emptyList());
    return clashing.computeIfAbsent(
        dialect.columnKey(name.value()),
        key -> {
          Set<Object> meanings = new HashSet<>();
          Set<Block> blocks = new HashSet<>();
          boolean sameBlock = false;
          for (FromItem other : others) {
            SourceTable table = other.table();
            meanings.add(table == null || other.alias() != null ? "" : table.name());
            sameBlock |= !blocks.add(other.block());
          }
          return meanings.size() > 1 && (sameBlock || schemaQualified().contains(key));
        });
  }

  private Set<String> schemaQualified() {
    if (schemaQualified == null) {
      schemaQualified = new HashSet<>();
      for (DottedName name : outline.names()) {
        if (name.parts().size() > 2) {
          schemaQualified.add(dialect.columnKey(Objects.requireNonNull(name.qualifier()).value()));
        }
      }
    }
    return schemaQualified;
  }

  /** For text that is edited again. Only the last edit knows if the statement is a prepared one. */
  public List<Token> applyBeforeRewrite() throws SQLException {
    return apply(false, false);
  }

  public List<Token> apply() throws SQLException {
    return apply(false);
  }

  /** The edited statement, with the labels that it would have as a prepared or a plain one. */
  public List<Token> apply(boolean prepared) throws SQLException {
    return apply(prepared, true);
  }

  private List<Token> apply(boolean prepared, boolean last) throws SQLException {
    requalify();
    outline.searchAndCycleClauses.forEach(this::respellCycleMarks);
    Map<Integer, List<Token>> labels = keepLabels(prepared, last);
    List<Token> result = new ArrayList<>();
    for (int at = 0; at <= tokens.size(); ) {
      result.addAll(labels.getOrDefault(at, Collections.emptyList()));
      result.addAll(insertions.getOrDefault(at, Collections.emptyList()));
      Edit edit = edits.get(at);
      if (edit == null) {
        result.addAll(tokens.slice(at, Math.min(++at, tokens.size())));
      } else {
        String lead = tokens.get(at).lead();
        boolean touches = lead.isEmpty() && tokens.get(at - 1).type() != Token.Type.SYMBOL;
        result.add(edit.replacement.get(0).withLead(touches ? " " : lead));
        result.addAll(edit.replacement.subList(1, edit.replacement.size()));
        at = edit.to;
        if (tokens.get(at).lead().isEmpty() && tokens.get(at).isName()) {
          result.add(tokens.get(at++).withLead(" "));
        }
      }
    }
    return result;
  }

  /**
   * PostgreSQL prints a view's {@code CYCLE ... TO 'y'::text}, but reads only {@code TO text 'y'}.
   */
  private void respellCycleMarks(Span clauses) {
    for (int at = clauses.from(); at < clauses.to(); at++) {
      if (tokens.get(at).type() == Token.Type.STRING && tokens.get(at + 1).is("::")) {
        int end = at + 3;
        while (end < clauses.to() && !tokens.get(end).keyword().matches("DEFAULT|USING")) {
          end++;
        }
        List<Token> typed = new ArrayList<>(tokens.slice(at + 2, Math.min(end, clauses.to())));
        typed.add(tokens.get(at).withLead(" "));
        replace(new Span(at, end), typed);
      }
    }
  }

  /** Makes the columns of a replaced table go by its subquery's alias. */
  private void requalify() throws SQLException {
    Origins origins = new Origins(dialect);
    for (DottedName name :
        aliases.isEmpty() ? Collections.<DottedName>emptyList() : outline.names()) {
      Token qualifier = name.qualifier();
      int from = name.span().from();
      FromItem item = qualifier == null ? null : origins.named(outline.owner(from), name);
      String alias = item == null ? null : aliases.get(item);
      Map.Entry<Integer, Edit> before = edits.floorEntry(from);
      if (alias != null
          && (before == null || before.getValue().to <= from)
          && !tokens.get(name.span().to()).is("(")
          && (name.parts().size() > 2 || alias.startsWith("dx_"))) {
        replace(new Span(from, name.span().to() - 2), alias);
      }
    }
  }

  /** The aliases to add, by the index before which each goes. */
  private Map<Integer, List<Token>> keepLabels(boolean prepared, boolean last) throws SQLException {
    Map<Integer, List<Token>> labels = new HashMap<>();
    if (!dialect.has(Trait.TYPED_LABELS) && !dialect.has(Trait.PRINTED_LABELS)) {
      return labels;
    }
    boolean first = true;
    for (Block block : outline.blocks()) {
      boolean shown =
          block.role() == Block.Role.TOP
              ? first
              : block.role() == Block.Role.TABLE && dialect.has(Trait.TYPED_LABELS);
      first &= block.role() != Block.Role.TOP;
      for (int i = 0; shown && i < block.outputs().size(); i++) {
        SelectItem item = block.outputs().get(i);
        boolean edited =
            !edits.subMap(item.span().from(), item.span().to()).isEmpty()
                || (last && changesWhenPrepared(item.span()));
        String label =
            edited && item.alias() == null && item.name() == null && !item.isStar()
                ? label(block, i, prepared)
                : null;
        if (label != null) {
          labels.put(item.span().to(), read(" AS " + dialect.quote(label.replace('\\', '/'))));
          quotesLiterals |= tokens.slice(item.span()).stream().anyMatch(token -> token.slot() != 0);
        }
      }
    }
    return labels;
  }

  /**
   * A stage makes any statement a prepared one. The real driver then translates its JDBC escapes,
   * and we write {@code --1} as {@code - -1}. Both would change a label.
   */
  private boolean changesWhenPrepared(Span span) {
    return dialect.has(Trait.TYPED_LABELS)
        && IntStream.range(span.from(), span.to() - 1)
            .anyMatch(at -> tokens.get(at).is("{") || tokens.are(at, "-", "-"));
  }

  private @Nullable String label(Block block, int index, boolean prepared) throws SQLException {
    List<SelectItem> outputs = block.outputs();
    if (dialect.has(Trait.TYPED_LABELS)) {
      int longest = block.role() == Block.Role.TOP ? LONGEST_LABEL : 64;
      String typed = tokens.text(outputs.get(index).span());
      String label = Objects.requireNonNull(dialect.rewriting()).label(typed, prepared).trim();
      // A driver turns an escape for a date into a string, whose label is its value.
      return StringUtils.left(label.replaceFirst("^'([^']*)'$", "$1"), longest).trim();
    }
    // H2 prints the labels when it prepares a statement, and reads no row for that.
    try {
      List<String> labels = catalog.labels(tokens.text(tokens.all()));
      boolean afterStar = outputs.subList(0, index).stream().anyMatch(SelectItem::isStar);
      return labels.get(index + (afterStar ? labels.size() - outputs.size() : 0));
    } catch (SQLException e) {
      // The statement needs the steps to be valid, as when it reads a column that they add.
      return null;
    }
  }

  private static final class Edit {
    final int to;
    final List<Token> replacement;

    Edit(int to, List<Token> replacement) {
      this.to = to;
      this.replacement = replacement;
    }
  }
}
