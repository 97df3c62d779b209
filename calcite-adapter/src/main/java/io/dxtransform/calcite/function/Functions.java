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
  /** The function that holds a cast's result to the precision and scale that it names. */
  public static final String FIT = "FIT_TO_TYPE";

  /** Starts the name of the form in which SQLite has a function. */
  public static final String SQLITE = "SQLITE_";

  private static final Functions ALL = new Functions();

  static {
    Numbers.register(ALL);
    Texts.register(ALL);
    Dates.register(ALL);
    Fitting.register(ALL);
    SqliteFunctions.register(ALL);
  }

  private final Map<String, List<Overload>> overloads = new HashMap<>();

  private Functions() {}

  /** The name of the cast to a domain. */
  public static String castTo(Domain domain) {
    return "AS " + domain;
  }

  public static boolean has(String name) {
    return ALL.overloads.containsKey(name) || Polymorphic.has(name);
  }

  /** The first form that takes these arguments, or null. */
  public static @Nullable Overload find(String name, List<Domain> arguments) {
    List<Overload> forms = ALL.overloads.get(name);
    if (forms == null) {
      return Polymorphic.has(name) ? Polymorphic.find(name, arguments) : null;
    }
    for (boolean readsText : new boolean[] {false, true}) {
      for (Overload overload : forms) {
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

  /** Adds a form under names that spaces separate. Narrower forms must come first. */
  void add(String names, Domain result, Overload.Body body, Domain... parameters) {
    for (String name : names.split(" ")) {
      overloads
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(new Overload(Arrays.asList(parameters), result, body));
    }
  }
}
