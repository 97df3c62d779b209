package io.dxtransform.calcite.plan;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.dxtransform.table.Field;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Labels a result's columns as PostgreSQL does, where Calcite would say EXPR$0 or ID0. For example,
 * {@code SELECT count(*)} becomes {@code SELECT count(*) AS "count"}.
 */
final class ColumnLabels {
  /** Ends the label in an alias of ours. A number follows it, since aliases must differ. */
  private static final char END = '\0';

  private static final String NAMELESS = "?column?";

  private final Set<String> aliases = new HashSet<>();
  private final boolean nameable;
  private int given;

  /** If nameable, the query may refer to a label, as in {@code ORDER BY count}. */
  ColumnLabels(boolean nameable) {
    this.nameable = nameable;
  }

  static String functionName(SqlCall call) {
    SqlOperator operator = call.getOperator();
    if (operator instanceof SqlJdbcFunctionCall) {
      return StringUtils.substringBetween(operator.getName(), "{fn ", "}");
    }
    return String.join(".", operator.getNameAsId().names);
  }

  void noteAlias(SqlNode alias) {
    if (alias instanceof SqlIdentifier) {
      aliases.addAll(((SqlIdentifier) alias).names);
    }
  }

  /** The copies of a select list's items, each with an alias unless it has a name. */
  SqlNodeList name(SqlNodeList items, SqlNodeList copies) {
    Multiset<String> names = TreeMultiset.create(String.CASE_INSENSITIVE_ORDER);
    items.forEach(item -> names.add(of(item)));
    SqlNodeList named = new SqlNodeList(items.getParserPosition());
    for (SqlNode copy : copies) {
      String label = of(items.get(named.size()));
      // A star has the empty name, and may expand to a column that clashes with the label.
      boolean usable = nameable && names.count(label) == 1 && !names.contains("");
      SqlParserPos at = copy.getParserPosition();
      SqlNode alias = new SqlIdentifier(usable ? label : label + END + given++, at);
      boolean hasName = copy instanceof SqlIdentifier || copy.getKind() == SqlKind.AS;
      named.add(hasName ? copy : SqlStdOperatorTable.AS.createCall(at, copy, alias));
    }
    return named;
  }

  private static String of(SqlNode item) {
    if (item instanceof SqlIdentifier) {
      return Util.last(((SqlIdentifier) item).names);
    } else if (!(item instanceof SqlCall)) {
      return NAMELESS;
    }
    SqlCall call = (SqlCall) item;
    switch (call.getKind()) {
      case AS:
        return of(call.operand(1));
      case CAST:
      case ITEM:
      case OVER:
      case FILTER:
      case WITHIN_GROUP:
      case ORDER_BY:
        return of(call.operand(0));
      case SELECT:
        return of(((SqlSelect) call).getSelectList().get(0));
      case CASE:
      case EXISTS:
        return call.getKind().lowerName;
      default:
        return call.getOperator() instanceof SqlFunction
            ? functionName(call).toLowerCase(Locale.ROOT).replaceFirst("^as ", "")
            : NAMELESS;
    }
  }

  /** The label of a column that Calcite has named, given the stored column that it is, if any. */
  String label(String name, @Nullable Field origin) {
    if (name.indexOf(END) >= 0) {
      return name.substring(0, name.indexOf(END));
    } else if (aliases.contains(name)) {
      return name;
    } else if (name.matches("EXPR\\$\\d{1,9}")) {
      return "column" + (Integer.parseInt(name.substring("EXPR$".length())) + 1);
    }
    // Under a star, Calcite numbers a name that comes twice.
    for (String stem = name; ; stem = StringUtils.chop(stem)) {
      if (aliases.contains(stem)) {
        return stem;
      } else if (origin != null && origin.name().equalsIgnoreCase(stem)) {
        return origin.name();
      } else if (!stem.matches("(?s).+\\d")) {
        return name;
      }
    }
  }
}
