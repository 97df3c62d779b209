package io.dxtransform.rules;

import io.dxtransform.rules.expression.Templates;
import io.dxtransform.rules.json.RulesNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;

/** The {@code roles} section: who has each role, and which variables it sets. */
final class Roles {
  private final RulesNode section;
  private final Map<String, RulesNode> roles = new LinkedHashMap<>();
  private final Set<String> variableNames = new HashSet<>();

  /** The root must expand no option or property, or a URL could choose a role or its variables. */
  Roles(RulesNode root) {
    section = root.section("roles");
    for (RulesNode role : section.members()) {
      roles.put(role.key(), role.only("members", "groups", "vars"));
      role.items("members").forEach(RulesNode::nonEmptyText);
      role.items("groups").forEach(RulesNode::nonEmptyText);
      for (RulesNode variable : role.section("vars").members()) {
        String name = variable.key();
        if (!Templates.NAME.matcher(name).matches() || name.equals("user") || name.equals("env")) {
          throw variable.error(
              "a variable's name is letters, digits and _, and is not user or env");
        }
        variable.literal();
        variableNames.add(name);
      }
    }
  }

  /** All roles, in file order. */
  List<String> names() {
    return new ArrayList<>(roles.keySet());
  }

  /** The names of the variables that any role sets. */
  Set<String> variableNames() {
    return variableNames;
  }

  /** The roles of the user whose login passes the test, and who is in these groups. */
  List<String> of(Predicate<String> isUser, Collection<String> groups) {
    List<String> own = new ArrayList<>();
    roles.forEach(
        (name, role) -> {
          if (role.items("members").stream().map(RulesNode::text).anyMatch(isUser)
              || role.items("groups").stream().anyMatch(group -> isAmong(group.text(), groups))) {
            own.add(name);
          }
        });
    return own;
  }

  private static boolean isAmong(String group, Collection<String> groups) {
    return groups.stream().anyMatch(other -> comparable(other).equals(comparable(group)));
  }

  /** LDAP ignores letter case, and the spaces between the parts of a name. */
  private static Object comparable(String group) {
    try {
      return new LdapName(group);
    } catch (InvalidNameException | IllegalArgumentException e) {
      return NamePattern.fold(group);
    }
  }

  /** These roles in file order. Fails on one that is unknown. */
  List<String> named(Collection<String> names) {
    names.forEach(name -> require(name, section));
    return names().stream().filter(names::contains).collect(Collectors.toList());
  }

  RulesNode require(String name, RulesNode place) {
    RulesNode role = roles.get(name);
    if (role == null) {
      throw place.unknown("role", name, roles.keySet());
    }
    return role;
  }

  /** The first member of the first of these roles that has any. */
  Optional<String> firstMember(Collection<String> names) {
    return names.stream()
        .flatMap(name -> require(name, section).items("members").stream())
        .findFirst()
        .map(RulesNode::text);
  }

  /** The variables of these roles together. The error shows no value, which may be a key. */
  Map<String, Object> variables(List<String> names) {
    Map<String, Object> values = new HashMap<>();
    Map<String, String> setBy = new HashMap<>();
    for (String name : names) {
      for (RulesNode variable : require(name, section).section("vars").members()) {
        Object value = Objects.requireNonNull(variable.toJava());
        Object earlier = values.putIfAbsent(variable.key(), value);
        String other = setBy.putIfAbsent(variable.key(), name);
        if (earlier != null && !earlier.toString().equals(value.toString())) {
          throw variable.error(
              String.format(
                  "this user has the roles \"%s\" and \"%s\", which disagree on the variable \"%s\"",
                  other, name, variable.key()));
        }
      }
    }
    return values;
  }
}
