package io.dxtransform.itests.surface;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Calls every method of a JDBC object and of all that it leads to, and notes what comes out. */
final class Walk {
  /** Narrower interfaces come first. */
  static final List<Class<?>> INTERFACES =
      List.of(
          Connection.class,
          DatabaseMetaData.class,
          CallableStatement.class,
          PreparedStatement.class,
          Statement.class,
          ResultSet.class,
          ResultSetMetaData.class,
          ParameterMetaData.class,
          Array.class,
          Blob.class,
          Clob.class,
          SQLXML.class,
          Ref.class,
          Struct.class);

  private static final Pattern FOREIGN = Pattern.compile("(org|com)\\.(?!sun)");
  private static final Pattern ENDS = Pattern.compile("close.*|abort|free|setNetworkTimeout");
  private static final Pattern MOVES =
      Pattern.compile("next|previous|first|last|absolute|relative|beforeFirst|afterLast");
  private static final Pattern TAKES_SQL =
      Pattern.compile("execute.*|prepare.*|addBatch|nativeSQL");
  private static final Map<Class<?>, List<Method>> METHODS =
      INTERFACES.stream().collect(Collectors.toMap(api -> api, Walk::inOrderOfHarm));

  /** The methods that gave a secret. */
  final Set<String> secrets = new TreeSet<>();

  /** The methods that gave an object of the real driver. */
  final Set<String> realObjects = new TreeSet<>();

  /** The methods in which our code threw something other than an SQLException. */
  final Set<String> crashes = new TreeSet<>();

  final Set<Method> called = new HashSet<>();
  final Set<String> texts = new HashSet<>();

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> walked = new HashSet<>();
  private final Pattern secret;
  private final String sql;
  private final List<String> names;
  private final List<Class<?>> classes = new ArrayList<>(INTERFACES);

  /** The names are those of tables and columns. The real classes are what unwrap asks for. */
  Walk(Pattern secret, String sql, List<String> names, List<Class<?>> realClasses) {
    this.secret = secret;
    this.sql = sql;
    this.names = names;
    classes.addAll(List.of(Object.class, String.class, byte[].class, Long.class));
    classes.addAll(realClasses);
  }

  private static List<Method> inOrderOfHarm(Class<?> api) {
    return Calls.methodsOf(api).stream()
        .sorted(Comparator.comparing(method -> ENDS.matcher(method.getName()).matches()))
        .toList();
  }

  /** Keeps the walk from going on to this object, which would end with closing it. */
  void spare(Object object) {
    seen.add(object);
  }

  /** Walks on a new thread, since a short stack makes the many exceptions cheap. */
  void start(String from, Object value) {
    CompletableFuture.runAsync(() -> follow(from, value), task -> new Thread(task).start()).join();
  }

  private void follow(String from, Object value) {
    if (value == null || value instanceof Boolean || value instanceof Class) {
      return;
    } else if (value instanceof Throwable thrown) {
      followThrown(from, thrown);
      return;
    }
    try {
      read(from, value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : "" + value);
    } catch (RuntimeException e) {
      // pgjdbc gives an Array for any cell, and fails only here.
      follow(from, e);
    }
    Class<?> api =
        INTERFACES.stream().filter(type -> type.isInstance(value)).findFirst().orElse(null);
    if (api != null) {
      enter(from, value, api);
    } else if (value instanceof InputStream stream) {
      follow(from, new InputStreamReader(stream, ISO_8859_1));
    } else if (value instanceof Reader reader) {
      try {
        read(from, Calls.drain(reader));
      } catch (IOException e) {
        follow(from, e);
      }
    } else if (value instanceof Object[] elements) {
      Arrays.stream(elements).forEach(element -> follow(from, element));
    } else {
      followGetters(from, value);
    }
  }

  private void read(String from, String text) {
    if (texts.add(text) && secret.matcher(text).find()) {
      secrets.add(from + " gave " + text);
    }
  }

  private void followThrown(String from, Throwable thrown) {
    if (!walked.add(thrown.toString()) && thrown.getCause() == null) {
      return;
    }
    read(from, thrown.toString());
    if (thrown instanceof RuntimeException || thrown instanceof Error) {
      Arrays.stream(thrown.getStackTrace())
          .filter(frame -> !frame.getClassName().matches("(java|jdk)\\..*"))
          .limit(1)
          .filter(frame -> frame.getClassName().matches("io\\.dxtransform\\.(?!itests).*"))
          .forEach(frame -> crashes.add(from + " threw " + thrown + " at " + frame));
    }
    follow(from, thrown.getCause());
    follow(from, thrown.getSuppressed());
    if (thrown instanceof SQLException failure) {
      follow(from, failure.getNextException());
    }
    followGetters(from, thrown);
  }

  /** A real driver's value or exception may have more to tell than its text. */
  private void followGetters(String from, Object value) {
    if (!FOREIGN.matcher(value.getClass().getName()).lookingAt() || !seen.add(value)) {
      return;
    }
    for (Method method : value.getClass().getMethods()) {
      boolean inherited = method.getDeclaringClass().getName().startsWith("java.");
      if (!inherited && method.getParameterCount() == 0 && method.getName().startsWith("get")) {
        follow(from, Calls.call(method, value));
      }
    }
  }

  private void enter(String from, Object target, Class<?> api) {
    String type = target.getClass().getName();
    if (!type.startsWith("io.dxtransform.") && !type.startsWith("javax.sql.rowset.serial.")) {
      realObjects.add(from + " gave a " + type);
    }
    if (!seen.add(target)) {
      return;
    }
    if (target instanceof ResultSet result) {
      walkResult(from, result, walked.add(type + from.replaceFirst("(DatabaseMetaData).*", "$1")));
    } else if (walked.add(type) || api == Blob.class || api == Clob.class || api == Array.class) {
      METHODS.get(api).forEach(method -> callEachWay(api, method, target, 16));
      if (target instanceof AutoCloseable) {
        METHODS.get(api).forEach(method -> callEachWay(api, method, target, 1));
      }
    }
  }

  /** Only the first result from each place gets every call at each position, to save time. */
  private void walkResult(String from, ResultSet result, boolean thorough) {
    int width = attempt(from, () -> result.getMetaData().getColumnCount(), 0);
    int thoroughRows = !thorough ? -1 : from.startsWith("DatabaseMetaData") ? 1 : 2;
    attempt(from, result::getStatement, null);
    boolean more = true;
    for (int row = 0; more && row < 50; row++) {
      look(from, result, width, row <= thoroughRows);
      more = attempt(from, result::next, false);
    }
    look(from, result, width, thorough);
    for (Method method : METHODS.get(ResultSet.class)) {
      if (MOVES.matcher(method.getName()).matches()) {
        for (Object[] arguments : firstArguments(method, thorough ? 6 : 0)) {
          called.add(method);
          follow("ResultSet." + method.getName(), Calls.call(method, result, arguments));
          look(from, result, width, false);
        }
      } else if (ENDS.matcher(method.getName()).matches()) {
        callEachWay(ResultSet.class, method, result, 0);
      }
    }
    look(from, result, 1, thorough);
  }

  private void look(String from, ResultSet result, int width, boolean thorough) {
    // Columns that only the chain needs stand after the client's in the real result.
    IntStream.rangeClosed(1, width + 3).forEach(i -> attempt(from, () -> result.getObject(i), 0));
    for (Method method : thorough ? METHODS.get(ResultSet.class) : List.<Method>of()) {
      String name = method.getName();
      if (!MOVES.matcher(name).matches() && !ENDS.matcher(name).matches()) {
        callEachWay(ResultSet.class, method, result, name.startsWith("get") ? width + 3 : 0);
      }
    }
  }

  private <T> T attempt(String from, Callable<T> call, T otherwise) {
    try {
      T value = call.call();
      follow(from, value);
      return value;
    } catch (Exception e) {
      follow(from, e);
      return otherwise;
    }
  }

  private void callEachWay(Class<?> api, Method method, Object target, int highest) {
    called.add(method);
    String from = api.getSimpleName() + "." + method.getName();
    for (Object[] arguments : firstArguments(method, highest)) {
      follow(from, Calls.call(method, target, arguments));
      if (target instanceof Statement statement && method.getName().startsWith("execute")) {
        attempt("Statement.getGeneratedKeys", statement::getGeneratedKeys, null);
        attempt("Statement.getWarnings", statement::getWarnings, null);
        attempt("Statement.executeQuery", statement::getResultSet, null);
      }
    }
  }

  private List<Object[]> firstArguments(Method method, int highest) {
    Class<?>[] types = method.getParameterTypes();
    String name = method.getName();
    List<?> firsts;
    if (types.length == 0) {
      firsts = List.of();
    } else if (types[0] == Class.class) {
      firsts = classes;
    } else if (types[0] == String.class && method.getDeclaringClass() == DatabaseMetaData.class) {
      // A null catalog and schema match any. The third argument is the table.
      return names.subList(0, 2).stream()
          .filter(table -> types.length > 2 && types[2] == String.class)
          .map(table -> new Object[] {null, null, table})
          .collect(
              Collectors.toCollection(() -> new ArrayList<>(List.<Object[]>of(new Object[0]))));
    } else if (types[0] == String.class) {
      firsts =
          TAKES_SQL.matcher(name).matches()
              ? List.of(sql)
              : names.subList(0, highest > 0 ? names.size() : 1);
    } else if (types[0] == int.class) {
      firsts = IntStream.rangeClosed(0, highest).boxed().toList();
    } else {
      firsts = List.of();
    }
    List<Object[]> all = new ArrayList<>();
    for (Object first : firsts) {
      if (types.length == 2 && types[1] == Class.class) {
        classes.forEach(type -> all.add(new Object[] {first, type}));
      } else {
        all.add(new Object[] {first});
      }
    }
    return all.isEmpty() ? List.<Object[]>of(new Object[0]) : all;
  }
}
