package io.dxtransform.plan;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.scan.TableScan;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import java.util.List;
import java.util.Objects;

/** A statement that reaches a protected table, with what every route needs to plan it. */
public final class Planning {
  private final Source source;
  private final Outline outline;
  private final Origins origins;
  private final Conditions conditions;
  private final boolean pushdown;
  private final boolean runsUserCode;
  private final boolean overloadsBuiltIns;

  public Planning(
      Source source,
      Outline outline,
      Parameters parameters,
      boolean pushdown,
      boolean runsUserCode,
      boolean overloadsBuiltIns) {
    this.source = source;
    this.outline = outline;
    this.origins = new Origins(source.dialect());
    this.conditions =
        new Conditions(
            outline.tokens(),
            source.dialect(),
            origins,
            parameters::operand,
            runsUserCode,
            overloadsBuiltIns);
    this.pushdown = pushdown;
    this.runsUserCode = runsUserCode;
    this.overloadsBuiltIns = overloadsBuiltIns;
  }

  public Source source() {
    return source;
  }

  public Dialect dialect() {
    return source.dialect();
  }

  public Outline outline() {
    return outline;
  }

  public Tokens tokens() {
    return outline.tokens();
  }

  public Origins origins() {
    return origins;
  }

  public Conditions conditions() {
    return conditions;
  }

  /** Whether steps may run at the source. */
  public boolean pushdown() {
    return pushdown;
  }

  /** Whether it calls a user's routine, which can fail or raise a notice on any argument. */
  public boolean runsUserCode() {
    return runsUserCode;
  }

  /** Whether a user's function, operator or cast could stand behind =, LIKE, lower and the like. */
  public boolean overloadsBuiltIns() {
    return overloadsBuiltIns;
  }

  /**
   * A FROM clause for the real table behind an item, with the item's own ONLY, hints and sample.
   */
  public Sql from(FromItem item, String alias) {
    Sql sql = new Sql().add(" FROM " + (item.only() ? "ONLY " : ""));
    sql.add(dialect().quote(Objects.requireNonNull(item.table()).name()));
    List<Span> extras = item.extras();
    boolean partitions = !extras.isEmpty() && tokens().get(extras.get(0).from()).is("PARTITION");
    if (partitions) {
      sql.add(" ").add(tokens().slice(extras.get(0)));
    }
    sql.add(alias.isEmpty() ? "" : " " + alias);
    extras.stream()
        .skip(partitions ? 1 : 0)
        .forEach(extra -> sql.add(" ").add(tokens().slice(extra)));
    return sql;
  }

  /** A scan's query. It leaves to the source the filters that are exact there. */
  public Sql select(TableScan scan, FromItem item, Sql where) {
    return select(scan.selectList(), scan, item, where);
  }

  /** Another select list over the rows of a scan's query. */
  Sql select(String list, TableScan scan, FromItem item, Sql where) {
    Sql conditions = new Sql().add(where).and(pushdown ? scan.unfiltered() : scan.precondition());
    // With the user's alias, the source rejects one that it would have rejected.
    Token alias = item.alias();
    return new Sql()
        .add("SELECT " + list)
        .add(from(item, alias == null ? "" : alias.text()))
        .add(conditions);
  }
}
