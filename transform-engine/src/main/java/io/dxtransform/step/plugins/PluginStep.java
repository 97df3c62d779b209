package io.dxtransform.step.plugins;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.transformer.ComplexTransformer;
import com.alibaba.datax.transformer.Transformer;
import io.dxtransform.plugin.RecordTransformer;
import io.dxtransform.plugin.TransformerOrder;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.usercode.ColumnUsage;
import io.dxtransform.step.usercode.ContextLoader;
import io.dxtransform.step.usercode.Declarations;
import io.dxtransform.step.usercode.Evaluator;
import io.dxtransform.step.usercode.RecordView;
import io.dxtransform.step.usercode.UserCodeStep;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a step of a plugin's class. Its loader is the context loader whenever its code runs. */
final class PluginStep {
  private final RulesNode name;
  private final Class<?> type;
  private final RulesNode parameter;

  private PluginStep(RulesNode name, Class<?> type, RulesNode parameter) {
    this.name = name;
    this.type = type;
    this.parameter = parameter;
  }

  static StepDefinition define(RulesNode name, Class<?> type, RulesNode parameter) {
    Declarations declarations;
    if (RecordTransformer.class.isAssignableFrom(type)) {
      declarations = new Declarations(parameter);
    } else if (Transformer.class.isAssignableFrom(type)
        || ComplexTransformer.class.isAssignableFrom(type)) {
      declarations = Declarations.strict(parameter, "paras", "context", "reads", "writes");
    } else {
      throw name.error(
          type.getName() + " is no RecordTransformer, Transformer or ComplexTransformer");
    }
    TransformerOrder order = type.getAnnotation(TransformerOrder.class);
    return new UserCodeStep(
        name.text(),
        declarations,
        ColumnUsage.unknown(),
        order == null ? 0 : order.value(),
        new PluginStep(name, type, parameter)::instance);
  }

  static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof InvocationTargetException) {
      return String.valueOf(cause);
    }
    return cause == null ? failure.toString() : failure + ", caused by " + cause;
  }

  private Evaluator instance(String column) {
    try {
      return ContextLoader.with(type.getClassLoader(), () -> start(column));
    } catch (ConfigException e) {
      throw e;
    } catch (Exception | LinkageError | AssertionError e) {
      throw name.error("the plugin " + type.getName() + " cannot start: " + describe(e));
    }
  }

  private Evaluator start(String column) throws Exception {
    Object plugin = type.getConstructor().newInstance();
    if (plugin instanceof RecordTransformer) {
      Map<String, Object> configuration = parameter.toMap();
      RulesNode names = ColumnSelector.names(parameter);
      if (names != null && ColumnSelector.isMany(names)) {
        // A plugin expects one name. The trial at connect knows no table, so it gets the first.
        configuration.put(names.key(), column.isEmpty() ? names.oneOrMany().get(0).text() : column);
      }
      ((RecordTransformer) plugin).init(configuration);
      return new RecordPlugin((RecordTransformer) plugin);
    }
    return new DataxPlugin(plugin);
  }

  private final class RecordPlugin implements Evaluator {
    private final RecordTransformer plugin;

    RecordPlugin(RecordTransformer plugin) {
      this.plugin = plugin;
    }

    @Override
    public @Nullable Object evaluate(RecordView record) throws Exception {
      return ContextLoader.<@Nullable Record, Exception>with(
          type.getClassLoader(), () -> plugin.transform(record));
    }

    @Override
    public void destroy() {
      try {
        ContextLoader.with(
            type.getClassLoader(),
            () -> {
              plugin.destroy();
              return plugin;
            });
      } catch (Exception | LinkageError e) {
        // Its message may quote a row that the plugin kept.
        Logger.getLogger("io.dxtransform")
            .warning(type.getName() + ".destroy threw " + e.getClass().getName());
      }
    }
  }

  private final class DataxPlugin implements Evaluator {
    private final Object plugin;
    private final @Nullable Map<String, Object> context;
    private final boolean namesColumn = ColumnSelector.find(parameter) != null;
    private final Object[] paras;

    DataxPlugin(Object plugin) {
      this.plugin = plugin;
      context = parameter.has("context") ? parameter.get("context").toMap() : null;
      Stream<Object> texts = parameter.items("paras").stream().map(RulesNode::text);
      paras = Stream.concat(namesColumn ? Stream.of(0) : Stream.empty(), texts).toArray();
      if (plugin instanceof Transformer) {
        ((Transformer) plugin).setTransformerName(name.text());
      } else {
        ((ComplexTransformer) plugin).setTransformerName(name.text());
      }
    }

    @Override
    public @Nullable Object evaluate(RecordView record) {
      if (namesColumn) {
        // One step can be bound to several tables, in which its column has different indexes.
        paras[0] = record.stepColumnIndex();
      }
      return ContextLoader.<@Nullable Record, RuntimeException>with(
          type.getClassLoader(),
          () ->
              plugin instanceof Transformer
                  ? ((Transformer) plugin).evaluate(record, paras)
                  : ((ComplexTransformer) plugin).evaluate(record, context, paras));
    }
  }
}
