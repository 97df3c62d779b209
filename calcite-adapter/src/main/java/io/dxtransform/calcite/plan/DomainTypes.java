package io.dxtransform.calcite.plan;

import com.google.common.collect.ImmutableBiMap;
import io.dxtransform.calcite.value.Domain;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Gives Calcite one type for each domain, so that it finds no reason to round, cut or pad. */
final class DomainTypes extends SqlTypeFactoryImpl {
  private static final ImmutableBiMap<Domain, SqlTypeName> NAMES =
      ImmutableBiMap.<Domain, SqlTypeName>builder()
          .put(Domain.BOOLEAN, SqlTypeName.BOOLEAN)
          .put(Domain.INTEGER, SqlTypeName.INTEGER)
          .put(Domain.BIGINT, SqlTypeName.BIGINT)
          .put(Domain.DECIMAL, SqlTypeName.DECIMAL)
          .put(Domain.REAL, SqlTypeName.REAL)
          .put(Domain.DOUBLE, SqlTypeName.DOUBLE)
          .put(Domain.CHAR, SqlTypeName.CHAR)
          .put(Domain.TEXT, SqlTypeName.VARCHAR)
          .put(Domain.DATE, SqlTypeName.DATE)
          .put(Domain.TIMESTAMP, SqlTypeName.TIMESTAMP)
          .put(Domain.TIMESTAMPTZ, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
          .put(Domain.TIME, SqlTypeName.TIME)
          .put(Domain.INTERVAL, SqlTypeName.INTERVAL_DAY_SECOND)
          .put(Domain.BYTES, SqlTypeName.VARBINARY)
          .put(Domain.UUID, SqlTypeName.UUID)
          .put(Domain.OTHER, SqlTypeName.OTHER)
          .put(Domain.UNKNOWN, SqlTypeName.NULL)
          .build();

  DomainTypes() {
    super(RelDataTypeSystem.DEFAULT);
  }

  static Domain domain(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    Domain domain = NAMES.inverse().get(name);
    if (domain != null) {
      return domain;
    } else if (name == SqlTypeName.UNKNOWN) {
      return Domain.UNKNOWN;
    } else if (name == SqlTypeName.BINARY) {
      return Domain.BYTES;
    }
    throw UncheckedSqlException.unsupported("a value of type " + name);
  }

  static Domain domain(RexNode node) {
    return domain(node.getType());
  }

  static Domain domain(RelNode rel, int field) {
    return domain(rel.getRowType().getFieldList().get(field).getType());
  }

  static List<Domain> domains(List<RelDataType> types) {
    return types.stream().map(DomainTypes::domain).collect(Collectors.toList());
  }

  /** Every type allows NULL, so that Calcite concludes nothing from its absence. */
  static RelDataType type(RelDataTypeFactory factory, Domain domain) {
    RelDataType type =
        domain == Domain.INTERVAL
            ? factory.createSqlIntervalType(
                new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO))
            : factory.createSqlType(Objects.requireNonNull(NAMES.get(domain)));
    return factory.createTypeWithNullability(type, true);
  }

  @Override
  public Charset getDefaultCharset() {
    return StandardCharsets.UTF_8;
  }

  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    if (types.get(0).isStruct()) {
      return leastRestrictiveStructuredType(types);
    } else if (types.stream().allMatch(types.get(0)::equals)) {
      return types.get(0);
    }
    Domain united = Domain.UNKNOWN;
    for (Domain domain : domains(types)) {
      united = united == null ? null : united.unite(domain);
    }
    return united == null ? null : type(this, united);
  }
}
