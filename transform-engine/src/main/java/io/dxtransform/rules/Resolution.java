package io.dxtransform.rules;

import io.dxtransform.rules.expression.Templates;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a rules file for a user. It notes all that the reading depends on besides the
 * file's text, so that a later connect can tell whether it would get the same rules.
 */
final class Resolution implements StepContext {
  final RulesLocation location;

  /** The user's roles, in file order. */
  final List<String> roles;

  /** The names under {@code adds}, in all steps. */
  final Set<String> addedColumns = new HashSet<>();

  private final ClassLoader host;
  private final ScriptCache scripts;
  private final Templates templates;
  private final Roles allRoles;
  private final List<Predicate<StepContext>> unchanged = new ArrayList<>();
  private boolean definingLiftedStep;

  Resolution(
      RulesLocation location,
      ClassLoader host,
      ScriptCache scripts,
      Templates templates,
      Roles allRoles,
      List<String> roles) {
    this.location = location;
    this.host = host;
    this.scripts = scripts;
    this.templates = templates;
    this.allRoles = allRoles;
    this.roles = Collections.unmodifiableList(roles);
    // Binding reads dates in the JVM's zone, which hosts change as they run.
    external(now -> TimeZone.getDefault().getID());
  }

  /** Whether the {@code except} of a step or an entry names one of the user's roles. */
  boolean lifts(RulesNode owner) {
    boolean lifted = false;
    for (RulesNode role : owner.items("except")) {
      // Not expanded, or a URL option could lift the step.
      allRoles.require(role.literal(), role);
      lifted |= roles.contains(role.literal());
    }
    return lifted;
  }

  /** Defines a script or plugin that will not run, and so needs none of the user's variables. */
  StepDefinition defineLifted(Supplier<StepDefinition> definer) {
    definingLiftedStep = true;
    try {
      return definer.get();
    } finally {
      definingLiftedStep = false;
    }
  }

  /** Whether an earlier reading had the same roles, and the same values of what it used. */
  boolean hasSameValuesAs(Resolution earlier) {
    return roles.equals(earlier.roles) && templates.agreesWith(earlier.templates);
  }

  /** Whether the script files and jars are still those that an earlier reading found. */
  boolean findsSameFilesAs(Resolution earlier) {
    try {
      return earlier.unchanged.stream().allMatch(check -> check.test(this));
    } catch (ConfigException e) {
      return false;
    }
  }

  @Override
  public <T> T external(Function<StepContext, T> reader) {
    T value = reader.apply(this);
    unchanged.add(later -> value.equals(reader.apply(later)));
    return value;
  }

  @Override
  public String read(RulesNode name) {
    return location.read(name);
  }

  @Override
  public @Nullable Path folder() {
    return location.folder();
  }

  @Override
  public ClassLoader host() {
    return host;
  }

  @Override
  public Templates templates() {
    return templates;
  }

  @Override
  public Map<String, Object> scriptVariables(String code, RulesNode place) {
    return definingLiftedStep
        ? Collections.emptyMap()
        : templates.variables().allForScript(code, place);
  }

  @Override
  public <T> T shared(RulesNode place, Object input, Class<T> type, Supplier<T> maker) {
    return type.cast(scripts.get(place, input, maker));
  }
}
