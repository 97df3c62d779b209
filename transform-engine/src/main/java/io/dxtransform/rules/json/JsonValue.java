package io.dxtransform.rules.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed value and the line on which it starts. Immutable, and shared by all connections. */
public final class JsonValue {
  /** A String, BigDecimal, Boolean, or null; also null for an array or object. */
  final @Nullable Object scalar;

  final @Nullable List<JsonValue> items;
  final @Nullable Map<String, JsonValue> members;
  final int line;

  JsonValue(
      @Nullable Object scalar,
      @Nullable List<JsonValue> items,
      @Nullable Map<String, JsonValue> members,
      int line) {
    this.scalar = scalar;
    this.items = items;
    this.members = members;
    this.line = line;
  }

  /** Equal for values that differ only in their lines. The order of members counts. */
  Object content() {
    List<@Nullable Object> parts =
        new ArrayList<>(Arrays.asList(scalar, items == null, members == null));
    if (items != null) {
      items.forEach(item -> parts.add(item.content()));
    }
    if (members != null) {
      members.forEach((key, member) -> Collections.addAll(parts, key, member.content()));
    }
    return parts;
  }
}
