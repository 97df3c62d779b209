package io.dxtransform.calcite.function;

import io.dxtransform.calcite.value.Domain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions and operators on single values, by name. */
public final class Functions {
  /** The function that applies a cast's length, precision or scale. */
  public static final String FIT = "FIT_TO_TYPE";

  /** The prefix of the names of SQLite's variants of functions. */
  public static final String SQLITE = "SQLITE_";

  private static final Functions ALL = new Functions();

  static {
    NumberFunctions.register(ALL);
    TextFunctions.register(ALL);
    TemporalFunctions.register(ALL);
    SizedCasts.register(ALL);
    SqliteFunctions.register(ALL);
  }

  private final Map<String, List<ScalarFunction>> overloads = new HashMap<>();

  private Functions() {}

  /** The name of the cast to a domain. */
  public static String castTo(Domain domain) {
    return "AS " + domain;
  }

  public static boolean has(String name) {
    return ALL.overloads.containsKey(name) || AnyTypeFunctions.has(name);
  }

  /** The first overload that takes these arguments, or null. */
  public static @Nullable ScalarFunction find(String name, List<Domain> arguments) {
    List<ScalarFunction> forms = ALL.overloads.get(name);
    if (forms == null) {
      return AnyTypeFunctions.has(name) ? AnyTypeFunctions.find(name, arguments) : null;
    }
    for (boolean readsText : new boolean[] {false, true}) {
      for (ScalarFunction overload : forms) {
        // Text is never a count of days, and in SUBSTRING it would be a pattern.
        boolean counts =
            name.equals("SUBSTRING") || (name.matches("[-+]") && overload.result() == Domain.DATE);
        boolean plausible = !readsText || !counts;
        if (plausible && overload.accepts(arguments, readsText)) {
          return overload;
        }
      }
    }
    return null;
  }

  /** Adds an overload under space-separated names. Narrower types must be added first. */
  void add(String names, Domain result, ScalarFunction.Formula body, Domain... parameters) {
    for (String name : names.split(" ")) {
      overloads
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(new ScalarFunction(Arrays.asList(parameters), result, body));
    }
  }
}
