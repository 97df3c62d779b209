package io.dxtransform.itests.surface;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.JDBCType;
import java.sql.SQLType;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.Executor;

/** Calls the methods of an interface by reflection. */
final class Calls {
  private Calls() {}

  static List<Method> methodsOf(Class<?> api) {
    return Arrays.stream(api.getMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
        .toList();
  }

  /** What the method returns, or else what it throws. Arguments not given are made up. */
  static Object call(Method method, Object target, Object... first) {
    Class<?>[] types = method.getParameterTypes();
    Object[] arguments = Arrays.copyOf(first, types.length);
    for (int i = first.length; i < types.length; i++) {
      arguments[i] = sample(types[i]);
    }
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      return e.getCause();
    } catch (IllegalAccessException e) {
      return e;
    }
  }

  static String drain(Reader reader) throws IOException {
    StringWriter text = new StringWriter();
    reader.transferTo(text);
    return text.toString();
  }

  private static Object sample(Class<?> type) {
    if (type.isPrimitive()) {
      return type == boolean.class ? (Object) false : (Object) (byte) 1;
    } else if (type == Calendar.class) {
      return Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"));
    } else if (type == InputStream.class) {
      return new ByteArrayInputStream(new byte[1]);
    } else if (type == Reader.class) {
      return new StringReader("x");
    } else if (type == Executor.class) {
      return (Executor) Runnable::run;
    } else if (type == SQLType.class) {
      return JDBCType.VARCHAR;
    } else if (type == Map.class) {
      return new HashMap<>();
    } else if (type == Properties.class) {
      return new Properties();
    } else if (type == String[].class) {
      return new String[] {"phone"};
    } else if (type == int[].class) {
      return new int[] {3};
    }
    return null;
  }
}
