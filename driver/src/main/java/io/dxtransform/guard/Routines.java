package io.dxtransform.guard;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Routine;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.source.Source;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses a statement that runs code which might read a protected table unseen. */
final class Routines {
  /** Words that often precede a parenthesis and are reserved everywhere. */
  private static final Words RESERVED =
      new Words(
          "SELECT FROM WHERE AND OR NOT IN ON USING AS WHEN THEN ELSE HAVING UNION ALL VALUES");

  private static final Words PUNCTUATION = new Words("( ) [ ] { } , ; . :: :");

  private final Source source;
  private final Outline outline;
  private final Tokens tokens;
  private final List<Use> uses = new ArrayList<>();
  private @Nullable Map<String, Set<@Nullable SourceTable>> tables;

  private Routines(Source source, Outline outline) {
    this.source = source;
    this.outline = outline;
    this.tokens = outline.tokens();
  }

  /**
   * Checks a statement whose tables are resolved.
   *
   * @param where empty for the user's own text, else as in " in the view v"
   * @return whether it calls set_config
   */
  static boolean check(Source source, Outline outline, String where) throws SQLException {
    return new Routines(source, outline).check(where);
  }

  private boolean check(String where) throws SQLException {
    collect();
    Set<String> names = new HashSet<>();
    uses.forEach(use -> names.add(use.name));
    for (Routine routine : source.untrusted(names)) {
      for (Use use : uses) {
        if (use.runs(routine)) {
          throw SqlState.refusal(
              routine.name() + where,
              "it is " + routine.nature() + ", which could read a protected table unseen",
              "If it cannot, list \"" + routine.name() + "\" under \"allow\" in the rules");
        }
      }
    }
    boolean configures = false;
    for (Use use : uses) {
      if (use.name.equals("set_config") && use.how == Routine.Use.CALL) {
        requireLoneSetting(use.after, where);
        configures = true;
      }
    }
    return configures;
  }

  private void collect() throws SQLException {
    Dialect dialect = source.dialect();
    boolean postgres = dialect.has(Trait.POSTGRES_TOKENS);
    for (DottedName name : outline.names()) {
      Token before = tokens.get(name.span().from() - 1);
      Token after = tokens.get(name.span().to());
      if (after.is("(") || after.is("}") || before.is("CALL")) {
        if (!RESERVED.has(name.last())) {
          uses.add(new Use(Routine.Use.CALL, name));
        }
      } else if (postgres && (before.is(".") || (name.qualifier() != null && !isColumn(name)))) {
        name.parts().stream()
            .skip(before.is(".") ? 0 : 1)
            .forEach(part -> uses.add(new Use(Routine.Use.ATTRIBUTE, part.value(), null, 0)));
      }
      boolean casts = before.is("::") || (before.is("AS") && (after.is(")") || after.is("[")));
      if (postgres && (casts || after.type() == Token.Type.STRING)) {
        uses.add(new Use(Routine.Use.CAST, name));
      }
      if (tokens.are(name.span().from(), "NEXT", "VALUE", "FOR") && !source.rules().allowWrites()) {
        throw Writes.refusal("NEXT VALUE");
      }
    }
    Set<String> operators = new HashSet<>();
    for (int at = 0; postgres && at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (token.type() == Token.Type.SYMBOL && !PUNCTUATION.has(token)) {
        // OPERATOR(schema.+) finds an operator that the search path does not.
        String schema = tokens.get(at - 1).is(".") ? tokens.get(at - 2).value() : null;
        if (operators.add(schema + token.text())) {
          uses.add(new Use(Routine.Use.OPERATOR, token.text(), schema, 0));
        }
      }
    }
  }

  /**
   * Whether the qualifier can only be a table that has such a column, which wins over a function.
   */
  private boolean isColumn(DottedName name) {
    if (tables == null) {
      tables = new HashMap<>();
      for (FromItem item : outline.items()) {
        Token exposed = item.exposedName();
        if (exposed != null) {
          tables
              .computeIfAbsent(exposed.value(), key -> new HashSet<>())
              .add(item.aliasColumns().isEmpty() ? item.table() : null);
        }
      }
    }
    Set<@Nullable SourceTable> candidates =
        tables.get(Objects.requireNonNull(name.qualifier()).value());
    return name.isStar()
        || (candidates != null
            && candidates.stream()
                .allMatch(table -> table != null && table.position(name.last().value()) >= 0));
  }

  /** With a table in the statement, the setting could change at any later row. */
  private void requireLoneSetting(int open, String where) throws SQLException {
    List<Span> arguments = tokens.split(new Span(open + 1, tokens.partner(open)), ",");
    Token setting = tokens.get(open + 1);
    if (!where.isEmpty()
        || !outline.items().isEmpty()
        || outline.blocks().size() != 1
        || arguments.size() != 3
        || arguments.get(0).size() != 1
        || setting.type() != Token.Type.STRING
        || setting.value().contains("\\")) {
      throw SqlState.refusal(
          "set_config" + where,
          "it cannot tell what is set, or when",
          "Use SET, or call it with a literal name in a query of its own");
    }
    String value = arguments.get(1).size() == 1 ? tokens.get(arguments.get(1).from()).value() : "";
    Command.requireHarmless(
        Arrays.asList(
            "set", setting.value().toLowerCase(Locale.ROOT), value.toLowerCase(Locale.ROOT)),
        source);
  }

  private final class Use {
    final Routine.Use how;
    final String name;
    final @Nullable String schema;
    final int after;

    Use(Routine.Use how, DottedName name) {
      this(
          how,
          name.last().value(),
          name.qualifier() == null ? null : name.qualifier().value(),
          name.span().to());
    }

    Use(Routine.Use how, String name, @Nullable String schema, int after) {
      this.how = how;
      this.name =
          source.dialect().has(Trait.POSTGRES_TOKENS) ? source.dialect().columnKey(name) : name;
      this.schema = schema;
      this.after = after;
    }

    /** A call can also be a cast, or reach a function of one argument. */
    boolean runs(Routine routine) {
      boolean reaches =
          how == routine.use()
              || (how == Routine.Use.CALL && routine.use() != Routine.Use.OPERATOR);
      String home = routine.name().schema();
      boolean found =
          schema == null
              ? routine.visible()
              : home.isEmpty()
                  || home.equalsIgnoreCase(source.dialect().columnKey(schema))
                  || schema.equals("pg_temp");
      return reaches && found && name.equalsIgnoreCase(routine.name().name());
    }
  }
}
