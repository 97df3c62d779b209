package io.dxtransform.chain;

import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A program as SQL expressions over the source's columns. No condition is ever NULL. */
public final class SqlForm {
  private final SqlRow row;
  private @Nullable String kept;
  private @Nullable String dirty;
  private @Nullable String unfiltered;

  SqlForm(Chain chain, SqlWords words, IntFunction<String> column) {
    row = new SqlRow(words, chain.formats, chain.table.fields(), column);
  }

  void add(ChainStep step) throws NoSqlForm {
    row.nextStep();
    step.bound.sql(row);
    String fails = row.throwCondition();
    if (fails != null) {
      addFailure(step, fails);
    }
    String drops = row.dropCondition();
    if (drops != null) {
      String passes = "(NOT " + drops + ")";
      unfiltered = join(unfiltered, "AND", join(dirty, "OR", passes));
      kept = join(kept, "AND", passes);
    }
  }

  private void addFailure(ChainStep step, String fails) throws NoSqlForm {
    if (step.onError == OnError.FAIL) {
      throw new NoSqlForm("only the JVM can fail the statement");
    }
    if (step.onError == OnError.NULL) {
      int field = step.effects.column();
      String value = "(CASE WHEN " + fails + " THEN NULL ELSE " + row.value(field) + " END)";
      row.set(field, value, Objects.requireNonNull(step.column).type());
    } else {
      dirty = join(dirty, "OR", join(kept, "AND", fails));
      kept = join(kept, "AND", "(NOT " + fails + ")");
    }
  }

  /** Goes on past a step that has no SQL form. */
  void skip(ChainStep step) {
    row.forget(step.effects.writes());
  }

  private static String join(@Nullable String left, String operator, String right)
      throws NoSqlForm {
    return left == null ? right : SqlRow.bounded("(" + left + " " + operator + " " + right + ")");
  }

  @Nullable String unfiltered() {
    return unfiltered;
  }

  /** The field's value on a kept row. The caller casts it to the field's type. */
  public String value(int field) {
    return row.value(field);
  }

  /** True for the rows that are neither filtered nor dirty; null if that is all rows. */
  public @Nullable String kept() {
    return kept;
  }

  /** True for the rows that the JVM form would find dirty; null if there can be none. */
  public @Nullable String dirty() {
    return dirty;
  }
}
