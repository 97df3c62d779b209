package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.read.Namespace;
import java.sql.SQLException;
import java.util.Collections;
import java.util.stream.Collectors;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Runs Calcite's validator and converter on a parsed query, and plans the resulting tree. */
final class SqlToRelTranslator {
  /** Turns off each simplification, since Calcite would apply its own arithmetic and NULL rules. */
  private static final SqlToRelConverter.Config CONVERTER =
      SqlToRelConverter.config()
          .withExpand(false)
          .withTrimUnusedFields(false)
          .withDecorrelationEnabled(false)
          .withRemoveSortInSubQuery(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withRelBuilderConfigTransform(
              config ->
                  config
                      .withSimplify(false)
                      .withSimplifyLimit(false)
                      .withSimplifyValues(false)
                      .withBloat(-1)
                      .withPruneInputOfAggregate(false)
                      .withAggregateUnique(true)
                      .withRemoveRedundantDistinct(false));

  private SqlToRelTranslator() {}

  static FederatedPlan plan(
      SqlNode parsed, Namespace namespace, String schema, SqlSemantics semantics)
      throws SQLException {
    ColumnLabels labels = new ColumnLabels(semantics == SqlSemantics.USUAL);
    SqlNode query = new QueryRewriter(semantics, labels).copy(parsed);
    DomainTypes types = new DomainTypes();
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(
            DatasetTable.root(namespace),
            schema.isEmpty() ? Collections.emptyList() : Collections.singletonList(schema),
            types,
            CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
    SqlValidator validator = new QueryValidator(catalog, types, semantics);

    SqlNode valid = validator.validate(query);
    RelRoot root =
        new SqlToRelConverter(
                null, validator, catalog, cluster(types), SqlToRelTranslator::convertlet, CONVERTER)
            .convertQuery(valid, false, true);
    return new FederatedPlan(root, labels);
  }

  private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
    if (!(call.getOperator() instanceof DxFunction || call.getOperator() instanceof DxAggregate)) {
      return StandardConvertletTable.INSTANCE.get(call);
    }
    return (context, own) ->
        context
            .getRexBuilder()
            .makeCall(
                own.getOperator(),
                own.getOperandList().stream()
                    .map(context::convertExpression)
                    .collect(Collectors.toList()));
  }

  private static RelOptCluster cluster(DomainTypes types) {
    RelOptPlanner planner = new HepPlanner(HepProgram.builder().build());
    // Fold no constants: Calcite's executor would compile Java for it, and round differently.
    planner.setExecutor((builder, constants, reduced) -> reduced.addAll(constants));
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(types));
    MetadataHandlerProvider uncompiled =
        new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);
    cluster.setMetadataQuerySupplier(() -> new RelMetadataQuery(uncompiled));
    return cluster;
  }
}
