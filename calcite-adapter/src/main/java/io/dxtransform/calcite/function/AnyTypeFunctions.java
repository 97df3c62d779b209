package io.dxtransform.calcite.function;

import com.google.common.base.Joiner;
import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.SqlValues;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The functions that take arguments of any type: comparisons, COALESCE and its kin, CONCAT, casts.
 */
final class AnyTypeFunctions {
  private static final Pattern NAMES =
      Pattern.compile(
          "=|<>|<|<=|>|>=|IN|IS DISTINCT FROM|NULLIF|COALESCE|GREATEST|LEAST|CONCAT|CONCAT_WS"
              + "|\\|\\||AS [A-Z]+");

  private AnyTypeFunctions() {}

  static boolean has(String name) {
    return NAMES.matcher(name).matches();
  }

  static @Nullable ScalarFunction find(String name, List<Domain> given) {
    if (given.isEmpty()) {
      return null;
    } else if (name.startsWith("AS ")) {
      return cast(given, Domain.valueOf(name.substring("AS ".length())));
    } else if (name.matches("\\|\\||CONCAT.*")) {
      return concat(name, given);
    }
    boolean chooses = name.matches("COALESCE|GREATEST|LEAST");
    Domain shared = given.get(0);
    for (Domain domain : given) {
      shared = shared == null ? null : chooses ? shared.unite(domain) : shared.comparedWith(domain);
    }
    if (shared == null || (shared == Domain.OTHER && !name.equals("COALESCE"))) {
      return null;
    }
    Domain common = shared == Domain.UNKNOWN ? Domain.TEXT : shared;
    List<Domain> all = Collections.nCopies(given.size(), common);
    if (chooses) {
      return ScalarFunction.takingNulls(all, common, a -> choose(name, a));
    } else if (name.equals("IN")) {
      return ScalarFunction.takingNulls(all, Domain.BOOLEAN, AnyTypeFunctions::among);
    } else if (given.size() != 2) {
      return null;
    } else if (name.equals("NULLIF")) {
      return ScalarFunction.takingNulls(all, common, a -> same(a[0], a[1]) ? null : a[0]);
    } else if (name.equals("IS DISTINCT FROM")) {
      return ScalarFunction.takingNulls(all, Domain.BOOLEAN, a -> !same(a[0], a[1]));
    }
    boolean less = name.contains("<");
    boolean equal = name.contains("=");
    boolean greater = name.contains(">");
    return new ScalarFunction(
        all,
        Domain.BOOLEAN,
        a -> {
          int order = SqlValues.compare(a[0], a[1]);
          return order < 0 ? less : order == 0 ? equal : greater;
        });
  }

  private static @Nullable ScalarFunction cast(List<Domain> given, Domain to) {
    return given.size() == 1 && Casts.exists(given.get(0), to)
        ? new ScalarFunction(Collections.singletonList(to), to, a -> a[0])
        : null;
  }

  private static @Nullable ScalarFunction concat(String name, List<Domain> given) {
    List<Domain> texts = Collections.nCopies(given.size(), Domain.TEXT);
    if (name.equals("||")) {
      boolean textual = given.stream().anyMatch(d -> d.isText() || d == Domain.UNKNOWN);
      return textual && !given.contains(Domain.BYTES) && !given.contains(Domain.OTHER)
          ? new ScalarFunction(texts, Domain.TEXT, a -> (String) a[0] + a[1])
          : null;
    }
    // CONCAT shows a value as it prints, which for these is not as it is cast.
    if (given.contains(Domain.BOOLEAN) || given.contains(Domain.CHAR)) {
      return null;
    }
    int first = name.equals("CONCAT") ? 0 : 1;
    return ScalarFunction.takingNulls(
        texts,
        Domain.TEXT,
        a -> {
          String separator = first == 0 ? "" : (String) a[0];
          return separator == null
              ? null
              : Joiner.on(separator).skipNulls().join(Arrays.asList(a).subList(first, a.length));
        });
  }

  private static boolean same(@Nullable Object left, @Nullable Object right) {
    return (left == null || right == null)
        ? (left == null && right == null)
        : SqlValues.compare(left, right) == 0;
  }

  private static @Nullable Boolean among(@Nullable Object[] values) {
    boolean unknown = values[0] == null;
    for (int i = 1; i < values.length && values[0] != null; i++) {
      if (same(values[0], values[i])) {
        return true;
      }
      unknown |= values[i] == null;
    }
    return unknown ? null : Boolean.FALSE;
  }

  private static @Nullable Object choose(String name, @Nullable Object[] values) {
    int sign = name.equals("GREATEST") ? 1 : name.equals("LEAST") ? -1 : 0;
    Object best = null;
    for (Object value : values) {
      if (best == null
          || (value != null && Integer.signum(SqlValues.compare(value, best)) * sign > 0)) {
        best = value;
      }
    }
    return best;
  }
}
