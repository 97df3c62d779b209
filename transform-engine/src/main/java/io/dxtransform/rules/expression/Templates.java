package io.dxtransform.rules.expression;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces each {@code ${expression}} in a string. A value is never expanded again. */
public final class Templates implements RulesNode.Expander {
  public static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
  private static final Pattern PLAIN = Pattern.compile("(env\\.)?" + NAME.pattern());
  private static final List<String> SECRET_KEYS =
      Arrays.asList("password", "key", "salt", "url", "jdbcUrl");

  private final Variables variables;
  private final boolean job;

  /** Each string with a {@code $} that has been asked for, by its path and text. */
  private final Map<List<String>, Expansion> expansions = new HashMap<>();

  private boolean frozen;

  private static final class Expansion {
    final String text;
    final RulesNode place;

    /** Null if the string cannot be expanded. */
    final @Nullable List<String> pieces;

    Expansion(String text, RulesNode place, @Nullable List<String> pieces) {
      this.text = text;
      this.place = place;
      this.pieces = pieces;
    }
  }

  /** A DataX job also has {@code $name}. */
  public Templates(Variables variables, boolean job) {
    this.variables = variables;
    this.job = job;
  }

  @Override
  public String expand(String text, RulesNode place) {
    return text.indexOf('$') < 0 ? text : String.join("", split(text, place));
  }

  @Override
  public boolean isJob() {
    return job;
  }

  /** The text cut at its variables: literal text and values in turn, with text first and last. */
  public List<String> split(String text, RulesNode place) {
    List<String> key = Arrays.asList(place.path(), text);
    Expansion known = expansions.get(key);
    if (known == null) {
      if (frozen) {
        throw new IllegalStateException(place.path() + " was not expanded at connect");
      }
      known = new Expansion(text, place, tryToSplit(text, place));
      expansions.put(key, known);
    }
    // The second attempt throws the error.
    return known.pieces == null ? evaluatePieces(text, place) : known.pieces;
  }

  /**
   * Allows only the strings that were expanded so far. Call it before other connections share the
   * result, since {@link #agreesWith} cannot have compared a string that is expanded later.
   */
  public void freeze() {
    frozen = true;
  }

  /** Whether every string and script that the other one served would get the same values here. */
  public boolean agreesWith(Templates other) {
    return variables.lookTheSameToScriptsOf(other.variables)
        && other.expansions.values().stream()
            .allMatch(known -> Objects.equals(known.pieces, tryToSplit(known.text, known.place)));
  }

  private @Nullable List<String> tryToSplit(String text, RulesNode place) {
    try {
      return evaluatePieces(text, place);
    } catch (ConfigException e) {
      return null;
    }
  }

  private List<String> evaluatePieces(String text, RulesNode place) {
    List<String> pieces = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int at = 0;
    for (int dollar = text.indexOf('$'); dollar >= 0; dollar = text.indexOf('$', at)) {
      literal.append(text, at, dollar);
      Object value = null;
      if (text.startsWith("$${", dollar)) {
        literal.append("${");
        at = dollar + 3;
      } else if (text.startsWith("${", dollar)) {
        at = closingBrace(text, dollar + 2, place) + 1;
        value = evaluate(text.substring(dollar + 2, at - 1).trim(), place);
      } else {
        Matcher name = NAME.matcher(text).region(dollar + 1, text.length());
        value = job && name.lookingAt() ? scalar(variables.find(name.group())) : null;
        literal.append(value == null ? "$" : "");
        at = value == null ? dollar + 1 : name.end();
      }
      if (value != null) {
        Collections.addAll(pieces, literal.toString(), value.toString());
        literal.setLength(0);
      }
    }
    pieces.add(literal.append(text, at, text.length()).toString());
    return pieces;
  }

  /** A script's text. Only a job's is touched, and only by system properties, as in DataX. */
  public String expandScript(String code) {
    if (!job) {
      return code;
    }
    Matcher reference = Pattern.compile("\\$\\{(\\w+)}").matcher(code);
    StringBuffer result = new StringBuffer();
    while (reference.find()) {
      String value = variables.systemProperty(reference.group(1));
      reference.appendReplacement(result, value == null ? "$0" : Matcher.quoteReplacement(value));
    }
    return reference.appendTail(result).toString();
  }

  public Variables variables() {
    return variables;
  }

  private static int closingBrace(String text, int from, RulesNode place) {
    char quote = 0;
    int depth = 0;
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        i += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (c == '{') {
        depth++;
      } else if (c == '}' && depth-- == 0) {
        return i;
      }
    }
    throw place.error("a ${ is never closed; write $${ for the characters themselves");
  }

  private static @Nullable Object scalar(@Nullable Object value) {
    return value instanceof Map ? null : value;
  }

  private String evaluate(String expression, RulesNode place) {
    try {
      Object value = scalar(variables.find(expression));
      if (value != null) {
        return value.toString();
      }
      if (PLAIN.matcher(expression).matches()
          && !Arrays.asList("true", "false").contains(expression)) {
        variables.require(expression, place);
      }
      return Aviator.evaluate(expression, variables, place);
    } catch (ConfigException e) {
      if (!SECRET_KEYS.contains(place.key()) || expression.matches("env\\.\\w+")) {
        throw e;
      }
      // What looks like an expression may be a piece of the secret.
      throw place.error(
          "a ${...} in it names an unknown variable or cannot be evaluated; write $${ for the"
              + " characters themselves");
    }
  }
}
