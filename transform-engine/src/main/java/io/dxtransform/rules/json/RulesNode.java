package io.dxtransform.rules.json;

import io.dxtransform.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON value with typed getters. They expand variables, and their errors name its place. */
public final class RulesNode {
  private static final int MAX_SCALE = 1000;

  private final String file;
  private final @Nullable RulesNode parent;

  /** The position in the parent's list, or -1 for a member of an object. */
  private final int index;

  private final String key;
  private final JsonValue value;
  private final Expander expander;

  /** Evaluates the expressions in a string. */
  public interface Expander {
    String expand(String text, RulesNode place);

    /** Whether the document is a DataX job, in which a null or an unknown key is ignored. */
    default boolean isJob() {
      return false;
    }
  }

  public RulesNode(String file, JsonValue root, Expander expander) {
    this(file, null, -1, "", root, expander);
  }

  private RulesNode(
      String file,
      @Nullable RulesNode parent,
      int index,
      String key,
      JsonValue value,
      Expander expander) {
    this.file = file;
    this.parent = parent;
    this.index = index;
    this.key = key;
    this.value = value;
    this.expander = expander;
  }

  /** The key under which this value, or the list that holds it, stands. */
  public String key() {
    return key;
  }

  public String expandedKey() {
    return expander.expand(key, this);
  }

  public String path() {
    if (parent == null) {
      return "";
    }
    String above = parent.path();
    if (index >= 0) {
      return above + "[" + index + "]";
    }
    return parent.parent == null ? key : above + "." + key;
  }

  public ConfigException error(String cause) {
    String place = file + ", line " + value.line + (parent == null ? "" : ", at " + path());
    return new ConfigException(SqlState.CANNOT_CONNECT, place + ": " + cause + ".");
  }

  public ConfigException unknown(String what, String name, Collection<String> valid) {
    return error("unknown " + what + " \"" + name + "\"" + Suggestions.suggest(name, valid));
  }

  public boolean inJob() {
    return expander.isJob();
  }

  public boolean isNull() {
    return value.scalar == null && value.items == null && value.members == null;
  }

  public boolean isObject() {
    return value.members != null;
  }

  public boolean isList() {
    return value.items != null;
  }

  public boolean isText() {
    return value.scalar instanceof String;
  }

  public List<RulesNode> members() {
    List<RulesNode> members = new ArrayList<>();
    for (Map.Entry<String, JsonValue> member : object().entrySet()) {
      members.add(member(member.getKey(), member.getValue()));
    }
    return members;
  }

  /** Fails on any other key; in a job, only on one that looks like a typo. */
  public RulesNode only(String... keys) {
    if (inJob()) {
      return withoutTypos(keys);
    }
    List<String> valid = Arrays.asList(keys);
    for (RulesNode member : members()) {
      if (!valid.contains(member.key)) {
        throw member.error(
            String.format(
                "unknown key \"%s\"%s. The keys here are %s",
                member.key, Suggestions.suggest(member.key, valid), valid));
      }
    }
    return this;
  }

  /** Ignores other programs' keys, but fails on one that looks like a typo for one of these. */
  public RulesNode withoutTypos(String... keys) {
    List<String> known = Arrays.asList(keys);
    for (RulesNode member : members()) {
      for (String valid : keys) {
        if (!known.contains(member.key) && Suggestions.isTypo(member.key, valid, has(valid))) {
          throw member.unknown("key", member.key, Collections.singleton(valid));
        }
      }
    }
    return this;
  }

  /** Whether the two differ at most in layout and comments. */
  public boolean hasSameJsonAs(RulesNode other) {
    return value.content().equals(other.value.content());
  }

  /** This object, as if it lacked the key. */
  public RulesNode without(String name) {
    Map<String, JsonValue> rest = new LinkedHashMap<>(object());
    rest.remove(name);
    return new RulesNode(
        file, parent, index, key, new JsonValue(null, null, rest, value.line), expander);
  }

  /** This object, as if it had one more member. */
  public RulesNode with(String name, String text) {
    Map<String, JsonValue> all = new LinkedHashMap<>(object());
    all.put(name, new JsonValue(text, null, null, value.line));
    return new RulesNode(
        file, parent, index, key, new JsonValue(null, null, all, value.line), expander);
  }

  public @Nullable RulesNode find(String name) {
    JsonValue found = object().get(name);
    RulesNode member = found == null ? null : member(name, found);
    return member != null && member.isNull() && inJob() ? null : member;
  }

  public boolean has(String name) {
    return find(name) != null;
  }

  public RulesNode get(String name) {
    RulesNode found = find(name);
    if (found == null) {
      throw error("\"" + name + "\" is missing");
    }
    return found;
  }

  /** The object under a key, or an empty one. */
  public RulesNode section(String name) {
    JsonValue empty = new JsonValue(null, null, Collections.emptyMap(), value.line);
    return has(name) ? get(name) : member(name, empty);
  }

  /** The one member that is present among keys which exclude each other, or null. */
  public @Nullable RulesNode either(String... names) {
    RulesNode chosen = null;
    for (String name : names) {
      RulesNode found = find(name);
      if (found != null && chosen != null) {
        throw found.error("give \"" + chosen.key + "\" or \"" + name + "\", not both");
      }
      chosen = found == null ? chosen : found;
    }
    return chosen;
  }

  public List<RulesNode> items() {
    if (value.items == null) {
      throw error("this must be a list in [ ]");
    }
    List<RulesNode> items = new ArrayList<>();
    for (JsonValue item : value.items) {
      items.add(new RulesNode(file, this, items.size(), key, item, expander));
    }
    return items;
  }

  /** The items of a list, or else this value alone. */
  public List<RulesNode> oneOrMany() {
    return isList() ? items() : Collections.singletonList(this);
  }

  /** The list under a key, or an empty one. */
  public List<RulesNode> items(String name) {
    RulesNode found = find(name);
    return found == null ? Collections.emptyList() : found.items();
  }

  /** A string, number or boolean as it was typed. */
  public String literal() {
    Object scalar = value.scalar;
    if (scalar == null) {
      throw error("this must be a string or a number");
    }
    return scalar instanceof BigDecimal
        ? bounded((BigDecimal) scalar).toPlainString()
        : scalar.toString();
  }

  public String text() {
    return expander.expand(literal(), this);
  }

  public String text(String name, String fallback) {
    return has(name) ? get(name).text() : fallback;
  }

  public String nonEmptyText() {
    String text = text();
    if (text.isEmpty()) {
      throw error("this must not be empty");
    }
    return text;
  }

  /** One of the choices in any letter case, as the choices spell it. */
  public String choice(String... choices) {
    String text = text().trim();
    for (String choice : choices) {
      if (choice.equalsIgnoreCase(text)) {
        return choice;
      }
    }
    List<String> valid = Arrays.asList(choices);
    throw error("\"" + text + "\" is not one of " + valid + Suggestions.suggest(text, valid));
  }

  public boolean flag(String name, boolean fallback) {
    return has(name) ? get(name).choice("true", "false").equals("true") : fallback;
  }

  public BigDecimal number() {
    try {
      return bounded(new BigDecimal(text().trim()));
    } catch (NumberFormatException e) {
      throw error("\"" + literal() + "\" is not a number");
    }
  }

  public long whole(long least, long most) {
    BigDecimal number = number();
    if (number.stripTrailingZeros().scale() > 0
        || number.compareTo(BigDecimal.valueOf(least)) < 0
        || number.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw error(number.toPlainString() + " is not a whole number from " + least + " to " + most);
    }
    return number.longValue();
  }

  /** An index or a length. */
  public int count() {
    return (int) whole(0, Integer.MAX_VALUE);
  }

  /** Fresh maps, lists, Strings, Booleans and numbers of the smallest fitting class. */
  public @Nullable Object toJava() {
    if (value.members != null) {
      return toMap();
    }
    if (value.items != null) {
      List<@Nullable Object> list = new ArrayList<>();
      for (RulesNode item : items()) {
        list.add(item.toJava());
      }
      return list;
    }
    if (value.scalar instanceof BigDecimal && ((BigDecimal) value.scalar).scale() == 0) {
      BigInteger whole = ((BigDecimal) value.scalar).toBigInteger();
      if (whole.bitLength() < Integer.SIZE) {
        return whole.intValue();
      }
      return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
    }
    return isText() ? text() : value.scalar;
  }

  /** Leaves out the members that are null. */
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    for (RulesNode member : members()) {
      Object item = member.toJava();
      if (item != null) {
        map.put(member.key, item);
      }
    }
    return map;
  }

  private BigDecimal bounded(BigDecimal number) {
    if (Math.abs((long) number.scale()) > MAX_SCALE) {
      throw error("the number's exponent is too large");
    }
    return number;
  }

  private Map<String, JsonValue> object() {
    if (value.members == null) {
      throw error("this must be an object in { }");
    }
    return value.members;
  }

  private RulesNode member(String name, JsonValue member) {
    return new RulesNode(file, this, -1, name, member, expander);
  }
}
