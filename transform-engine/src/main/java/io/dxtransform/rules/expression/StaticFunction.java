package io.dxtransform.rules.expression;

import com.googlecode.aviator.AviatorEvaluatorInstance;
import com.googlecode.aviator.runtime.function.AbstractVariadicFunction;
import com.googlecode.aviator.runtime.type.AviatorObject;
import com.googlecode.aviator.runtime.type.AviatorRuntimeJavaType;
import io.dxtransform.value.BadValue;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The static methods of one name as an Aviator function. Aviator's own bridge is several times
 * slower, and picks among overloads by an order that differs from one JVM to the next.
 */
@SuppressWarnings("serial")
final class StaticFunction extends AbstractVariadicFunction {
  private static final Object MISFIT = new Object();

  private final String name;
  private final List<Overload> overloads = new ArrayList<>();

  private StaticFunction(String name) {
    this.name = name;
  }

  static void register(AviatorEvaluatorInstance engine, String prefix, Class<?> owner) {
    Map<String, StaticFunction> functions = new HashMap<>();
    for (Method method : owner.getMethods()) {
      if (Modifier.isStatic(method.getModifiers())) {
        functions
            .computeIfAbsent(prefix + "." + method.getName(), StaticFunction::new)
            .overloads
            .add(new Overload(method));
      }
    }
    for (StaticFunction function : functions.values()) {
      function.overloads.sort(Comparator.comparing(Overload::rank));
      engine.addFunction(function);
    }
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public AviatorObject variadicCall(Map<String, Object> env, AviatorObject... arguments) {
    @Nullable Object[] values = new Object[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].getValue(env);
    }
    for (Overload overload : overloads) {
      @Nullable Object[] fitted = overload.fit(values);
      if (fitted != null) {
        return AviatorRuntimeJavaType.valueOf(overload.invoke(fitted));
      }
    }
    throw new BadValue(name + " does not take arguments of this number and these types");
  }

  private static final class Overload {
    private final Method method;
    private final Class<?>[] types;
    private final int fixed;

    Overload(Method method) {
      this.method = method;
      types = method.getParameterTypes();
      fixed = types.length - (method.isVarArgs() ? 1 : 0);
      method.setAccessible(true);
    }

    /** Fixed arguments before variable ones, and then text before any other type. */
    String rank() {
      StringBuilder rank = new StringBuilder(method.isVarArgs() ? "1" : "0");
      for (Class<?> type : types) {
        boolean text = type.getName().matches(".*java.lang.(String|CharSequence|Object);?");
        rank.append(text ? 0 : 1).append(type.getName()).append(' ');
      }
      return rank.toString();
    }

    @Nullable Object @Nullable [] fit(@Nullable Object[] values) {
      if (fixed == types.length ? values.length != fixed : values.length < fixed) {
        return null;
      }
      @Nullable Object[] fitted = new Object[types.length];
      Class<?> restType = fixed < types.length ? types[fixed].getComponentType() : Object.class;
      if (fixed < types.length) {
        fitted[fixed] = Array.newInstance(restType, values.length - fixed);
      }
      for (int i = 0; i < values.length; i++) {
        Object value = convert(values[i], i < fixed ? types[i] : restType);
        if (value == MISFIT) {
          return null;
        } else if (i < fixed) {
          fitted[i] = value;
        } else {
          Array.set(fitted[fixed], i - fixed, value);
        }
      }
      return fitted;
    }

    private static @Nullable Object convert(@Nullable Object value, Class<?> type) {
      if (!type.isPrimitive()) {
        return value == null || type.isInstance(value) ? value : MISFIT;
      }
      if (type == int.class && value instanceof Long) {
        return (Long) value == ((Long) value).intValue() ? ((Long) value).intValue() : MISFIT;
      }
      if (type == char.class && value instanceof String) {
        return ((String) value).length() == 1 ? ((String) value).charAt(0) : MISFIT;
      }
      return ClassUtils.primitiveToWrapper(type).isInstance(value) ? value : MISFIT;
    }

    @Nullable Object invoke(@Nullable Object[] arguments) {
      try {
        return method.invoke(null, arguments);
      } catch (InvocationTargetException e) {
        throw ExceptionUtils.<RuntimeException>asRuntimeException(e.getTargetException());
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
