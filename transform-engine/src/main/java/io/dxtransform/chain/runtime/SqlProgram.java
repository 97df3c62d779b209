package io.dxtransform.chain.runtime;

import io.dxtransform.chain.SqlForm;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Joins the steps' SQL forms in their order: the first step to end a row decides its fate. */
final class SqlProgram implements SqlForm {
  private final SqlRow row;
  private @Nullable String kept;
  private @Nullable String dirty;
  private @Nullable String unfiltered;

  SqlProgram(BoundChain chain, SqlWords words, IntFunction<String> column) {
    row = new SqlRow(words, chain.formats, chain.table.fields(), column);
  }

  void add(Link link) throws NoSqlForm {
    row.nextStep();
    link.step.sql(row);
    String fails = row.throwCondition();
    if (fails != null) {
      addFailure(link, fails);
    }
    String drops = row.dropCondition();
    if (drops != null) {
      String passes = "(NOT " + drops + ")";
      unfiltered = join(unfiltered, "AND", join(dirty, "OR", passes));
      kept = join(kept, "AND", passes);
    }
  }

  private void addFailure(Link link, String fails) throws NoSqlForm {
    if (link.onError == OnError.FAIL) {
      throw new NoSqlForm("only the JVM can fail the statement");
    }
    if (link.onError == OnError.NULL) {
      int field = link.effects.column();
      String value = "(CASE WHEN " + fails + " THEN NULL ELSE " + row.value(field) + " END)";
      row.set(field, value, Objects.requireNonNull(link.column).type());
    } else {
      dirty = join(dirty, "OR", join(kept, "AND", fails));
      kept = join(kept, "AND", "(NOT " + fails + ")");
    }
  }

  /** Goes on past a step that has no SQL form. */
  void skip(Link link) {
    row.forget(link.effects.writes());
  }

  private static String join(@Nullable String left, String operator, String right)
      throws NoSqlForm {
    return left == null ? right : SqlRow.bounded("(" + left + " " + operator + " " + right + ")");
  }

  @Nullable String unfiltered() {
    return unfiltered;
  }

  @Override
  public String value(int field) {
    return row.value(field);
  }

  @Override
  public @Nullable String kept() {
    return kept;
  }

  @Override
  public @Nullable String dirty() {
    return dirty;
  }
}
