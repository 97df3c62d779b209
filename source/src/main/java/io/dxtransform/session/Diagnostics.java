package io.dxtransform.session;

import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.ScanReader;
import io.dxtransform.guard.Command;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Token;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Guards what MySQL remembers of the statement before: FOUND_ROWS(), ROW_COUNT() and the warnings.
 * After a scan of ours they describe raw rows, so they are cleared before any of the user's SQL can
 * read them. A count that is no longer the copy's is refused.
 */
public final class Diagnostics {
  private final Source source;
  private final boolean applies;

  /** Whether the source's last statement may have been a scan of raw rows. */
  private volatile boolean scanned;

  /** The user's text that set FOUND_ROWS(); null if a query of ours may have run since. */
  private @Nullable String counted;

  private boolean keepsRowCount;

  /** A stage may send a statement of its own whenever the client closes the one that it served. */
  private boolean hasStaged;

  Diagnostics(Source source) {
    this.source = source;
    this.applies = source.dialect().has(Trait.DIAGNOSTICS);
  }

  /** Whether the source's latest warnings are about the user's own SQL. */
  public boolean showsWarnings() {
    return !scanned;
  }

  /** Says that the driver may have sent queries of its own, as it does to learn the settings. */
  void disturb() {
    counted = null;
    keepsRowCount = false;
  }

  /** The same after a statement has been planned, only to be described. */
  public void planned(Plan plan) {
    if (!plan.query.passes()) {
      disturb();
    }
  }

  Outcome execute(String sql, PreparedPlan prepared, SourceSession.Carrier carrier)
      throws SQLException {
    if (!applies) {
      return carrier.carryOut(prepared);
    }
    QueryPlan query = prepared.plan.query;
    boolean passes = query.passes();
    boolean endsInUsersSql = !prepared.plan.explains && query.stream == null;
    if (prepared.plan.explains || !query.isPlainRead()) {
      requireCopysCounts(sql, passes);
      if (scanned) {
        ScanReader.clearDiagnostics(source);
      }
    }
    String before = counted;
    disturb();
    scanned = !passes;
    hasStaged |= !prepared.plan.explains && !query.stages.isEmpty();
    Outcome outcome = carrier.carryOut(prepared);
    if (endsInUsersSql) {
      scanned = prepared.plan.mayQuoteRawValues;
      counted = prepared.plan.commands.contains(Command.QUERY) ? sql : before;
      keepsRowCount = !hasStaged;
      outcome.warnOnlyWhile(this::showsWarnings);
    }
    return outcome;
  }

  private void requireCopysCounts(String sql, boolean passes) throws SQLException {
    String lower = sql.toLowerCase(Locale.ROOT);
    if (!lower.contains("found_rows") && !lower.contains("row_count")) {
      return;
    }
    List<Token> tokens = Lexer.read(sql, source.dialect(), ParameterStyle.QUESTION_MARK);
    for (int i = 0; i + 1 < tokens.size(); i++) {
      String name = tokens.get(i + 1).is("(") ? tokens.get(i).value() : "";
      if (name.equalsIgnoreCase("FOUND_ROWS") && !(passes && countedBySelect())) {
        throw refusal(
            "FOUND_ROWS()", "Call it by itself, right after a SELECT with SQL_CALC_FOUND_ROWS");
      } else if (name.equalsIgnoreCase("ROW_COUNT") && !(passes && keepsRowCount)) {
        throw refusal("ROW_COUNT()", "Use the update count that JDBC gives");
      }
    }
  }

  /** EXPLAIN is a query too, but need not set the count. */
  private boolean countedBySelect() throws SQLException {
    if (counted == null) {
      return false;
    }
    Token first = Lexer.read(counted, source.dialect(), ParameterStyle.QUESTION_MARK).get(0);
    return first.is("SELECT") || first.is("WITH") || first.is("(");
  }

  private static SQLException refusal(String function, String remedy) {
    return SqlState.refusal(function, "it could count the rows of the driver's own SQL", remedy);
  }
}
