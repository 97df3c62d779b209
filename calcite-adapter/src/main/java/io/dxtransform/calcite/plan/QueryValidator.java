package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.value.Domain;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercion;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, kept from adding conversions of its own. */
final class QueryValidator extends SqlValidatorImpl {
  /** Without the words such as USER that Calcite would prefer to a column of that name. */
  private static final SqlOperatorTable OPERATORS =
      new SqlOperatorTable() {
        @Override
        public void lookupOperatorOverloads(
            SqlIdentifier name,
            @Nullable SqlFunctionCategory category,
            SqlSyntax syntax,
            List<SqlOperator> found,
            SqlNameMatcher matcher) {
          SqlStdOperatorTable.instance()
              .lookupOperatorOverloads(name, category, syntax, found, matcher);
          found.removeIf(operator -> operator.getSyntax().name().startsWith("FUNCTION_ID"));
        }

        @Override
        public List<SqlOperator> getOperatorList() {
          return SqlStdOperatorTable.instance().getOperatorList();
        }
      };

  QueryValidator(CalciteCatalogReader catalog, DomainTypes types, SqlSemantics semantics) {
    super(
        OPERATORS,
        catalog,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(SqlConformanceEnum.LENIENT)
            .withIdentifierExpansion(true)
            .withTypeCoercionEnabled(false)
            .withDefaultNullCollation(
                semantics == SqlSemantics.USUAL ? NullCollation.HIGH : NullCollation.LOW));
  }

  /** USING casts to a common type even with coercion off. Without one, we compare the columns. */
  @Override
  public TypeCoercion getTypeCoercion() {
    return new TypeCoercionImpl(typeFactory, this) {
      @Override
      public @Nullable RelDataType commonTypeForBinaryComparison(
          @Nullable RelDataType left, @Nullable RelDataType right) {
        return null;
      }
    };
  }

  /**
   * Inside an expression of ORDER BY, a column wins over an alias. Calcite has it the other way.
   */
  @Override
  public SqlNode expandOrderExpr(SqlSelect select, SqlNode key) {
    SqlNode bare = key;
    while (bare.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      bare = ((SqlCall) bare).operand(0);
    }
    return super.expandOrderExpr(
        select,
        bare instanceof SqlIdentifier ? key : replaceNames(key, name -> columnOr(name, select)));
  }

  /** Calcite knows the columns of USING in the select list, but finds them ambiguous in WHERE. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    SqlNode where = select.getWhere();
    SqlNode from = select.getFrom();
    if (where != null && from instanceof SqlJoin && UnsupportedJoins.merges((SqlJoin) from)) {
      select.setWhere(replaceNames(where, name -> merged(name, select, (SqlJoin) from)));
    }
    super.validateWhereClause(select);
  }

  private SqlNode merged(SqlIdentifier name, SqlSelect select, SqlJoin from) {
    SelectScope scope = Objects.requireNonNull(getRawSelectScope(select));
    SqlNode column = SqlUtil.stripAs(expandSelectExpr(name, scope, select, new HashMap<>()));
    // A condition on a plain column can be pushed down, unlike one on COALESCE.
    return column.getKind() == SqlKind.COALESCE && !UnsupportedJoins.fillsLeft(from)
        ? ((SqlCall) column).operand(0)
        : column;
  }

  /** Replaces the unqualified names of an expression, outside its subqueries. */
  private static SqlNode replaceNames(SqlNode expression, Function<SqlIdentifier, SqlNode> change) {
    SqlShuttle shuttle =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            return call.isA(SqlKind.QUERY) ? call : super.visit(call);
          }

          @Override
          public SqlNode visit(SqlIdentifier name) {
            return name.isSimple() ? change.apply(name) : name;
          }
        };
    return Objects.requireNonNull(expression.accept(shuttle));
  }

  private SqlNode columnOr(SqlIdentifier name, SqlSelect select) {
    try {
      return Objects.requireNonNull(getRawSelectScope(select)).fullyQualify(name).identifier;
    } catch (CalciteContextException e) {
      return name;
    }
  }

  /** Calcite would reject a NULL that nothing gives a type. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    if (SqlUtil.isNullLiteral(node, false) && inferred.equals(unknownType)) {
      setValidatedNodeType(node, DomainTypes.type(typeFactory, Domain.UNKNOWN));
    } else {
      super.inferUnknownTypes(inferred, scope, node);
    }
  }
}
