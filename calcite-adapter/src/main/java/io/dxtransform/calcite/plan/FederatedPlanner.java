package io.dxtransform.calcite.plan;

import com.google.common.base.Throwables;
import io.dxtransform.calcite.read.Namespace;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.commons.lang3.StringUtils;

/** Parses and plans a query. Calcite's classes are not loaded before this one is. */
public final class FederatedPlanner {
  private static final int LONGEST_STATEMENT = 16 << 20;

  /** BABEL's conformance would give wrong rows for ROLLUP, so only its parser is used. */
  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(SqlConformanceEnum.LENIENT)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withQuotedCasing(Casing.UNCHANGED)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false);

  private FederatedPlanner() {}

  public static FederatedPlan plan(
      String sql, Namespace namespace, String schema, SqlSemantics semantics) throws SQLException {
    if (sql.length() > LONGEST_STATEMENT) {
      throw SqlState.LIMIT_EXCEEDED.error("The statement is longer than 16 MiB.");
    }
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(FederatedPlanner.class.getClassLoader());
    try {
      return SqlToRelTranslator.plan(parse(sql), namespace, schema, semantics);
    } catch (StackOverflowError e) {
      throw tooComplex();
    } catch (RuntimeException | AssertionError | SqlParseException e) {
      throw toSqlException(e);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }

  static SQLException tooComplex() {
    return SqlState.LIMIT_EXCEEDED.error("The statement is nested more than 500 levels deep.");
  }

  private static SqlNode parse(String sql) throws SqlParseException, SQLException {
    SqlNodeList statements = SqlParser.create(SqlPreprocessor.rewrite(sql), PARSER).parseStmtList();
    if (statements.size() != 1 || !statements.get(0).isA(SqlKind.QUERY)) {
      throw SqlState.refusal(
          "a statement that is not one query",
          "the Calcite route only reads",
          "Send one SELECT at a time, and anything else to the source itself");
    }
    return statements.get(0);
  }

  private static SQLException toSqlException(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof SQLException) {
        return (SQLException) cause;
      } else if (cause instanceof StackOverflowError) {
        return tooComplex();
      }
    }
    String message = StringUtils.substringBefore(String.valueOf(failure.getMessage()), "\n").trim();
    if (message.matches(".*: Column '.*' not found.*")) {
      return SqlState.UNKNOWN_COLUMN.error(message);
    } else if (message.matches(".*: (Object|Table) '.*' not found.*")) {
      return SqlState.UNKNOWN_TABLE.error(message);
    }
    SQLException refusal =
        SqlState.refusal(
            "this statement",
            "the Calcite route runs only queries, and cannot read it as one ("
                + StringUtils.abbreviate(message, 300)
                + ")",
            "Write a SELECT with what docs/federation.md lists");
    return SqlState.REFUSED.error(String.valueOf(refusal.getMessage()), failure);
  }
}
