package io.dxtransform.calcite.model;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.plan.UncheckedSqlException;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.RulesFile;
import java.io.File;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.model.ModelHandler;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/**
 * Makes the source of a schema's name from the rules file in the operand {@code config}. Schemas of
 * one model that name the same file share its connections.
 */
public final class DxSchemaFactory implements SchemaFactory {
  /** Calcite never closes a schema, so its sources are closed once it has been collected. */
  private static final Cache<Object, Map<String, Federation>> BY_PARENT =
      Caffeine.newBuilder()
          .weakKeys()
          .executor(Runnable::run)
          .<Object, Map<String, Federation>>removalListener(
              (parent, federations, cause) -> {
                if (federations != null) {
                  federations.values().forEach(DxSchemaFactory::close);
                }
              })
          .build();

  static {
    PlannerHook.install();
  }

  @Override
  public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
    Object config = operand.get("config");
    if (!(config instanceof String)) {
      throw new UncheckedSqlException(
          SqlState.CANNOT_CONNECT.error(
              "The schema \"" + name + "\" needs the operand \"config\", a rules file."));
    }
    File folder = (File) operand.get(ModelHandler.ExtraOperand.BASE_DIRECTORY.camelName);
    String location =
        folder == null || ((String) config).startsWith("classpath:")
            ? (String) config
            : folder.toPath().resolve((String) config).toString();
    BY_PARENT.cleanUp();
    Federation federation =
        BY_PARENT
            .asMap()
            .computeIfAbsent(CalciteSchema.from(parent), unused -> new ConcurrentHashMap<>())
            .computeIfAbsent(
                location, unused -> UncheckedSqlException.call(() -> connect(location)));
    if (federation.sources().keySet().stream().noneMatch(name::equalsIgnoreCase)) {
      throw new UncheckedSqlException(
          SqlState.CANNOT_CONNECT.error(
              "Name the schema \"" + name + "\" after a source: " + federation.sources().keySet()));
    }
    return new SourceSchema(federation, name);
  }

  private static Federation connect(String location) throws SQLException {
    ClassLoader host = DxSchemaFactory.class.getClassLoader();
    RulesFile file = RulesFile.open(location, host);
    return Federation.connect(
        file, Collections.emptyMap(), new Properties(), null, null, host, true, location);
  }

  private static void close(Federation federation) {
    try {
      federation.close();
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.WARNING, "A source did not close", e);
    }
  }
}
