package io.dxtransform.calcite.plan;

import com.google.common.collect.Maps;
import io.dxtransform.calcite.read.Dataset;
import io.dxtransform.calcite.read.Namespace;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;

/** A dataset as Calcite's validator sees it. */
final class DatasetTable extends AbstractTable {
  private final Dataset dataset;

  private DatasetTable(Dataset dataset) {
    this.dataset = dataset;
  }

  /** Calcite's view of a namespace. It describes only the tables that a query names. */
  static CalciteSchema root(Namespace namespace) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false, "", schema(namespace, ""));
    for (String name : namespace.schemas()) {
      if (!name.isEmpty()) {
        root.add(name, schema(namespace, name));
      }
    }
    return root;
  }

  private static Schema schema(Namespace namespace, String name) {
    return new AbstractSchema() {
      @Override
      protected Map<String, org.apache.calcite.schema.Table> getTableMap() {
        if (namespace.schema(name) == null) {
          return Collections.emptyMap();
        }
        return Maps.asMap(
            UncheckedSqlException.call(() -> namespace.tables(name)),
            table ->
                new DatasetTable(UncheckedSqlException.call(() -> namespace.open(name, table))));
      }
    };
  }

  static Dataset of(RelNode scan) {
    return Objects.requireNonNull(scan.getTable()).unwrapOrThrow(DatasetTable.class).dataset;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (int i = 0; i < dataset.fields().size(); i++) {
      row.add(dataset.fields().get(i).name(), DomainTypes.type(factory, dataset.domain(i)));
    }
    return row.build();
  }
}
