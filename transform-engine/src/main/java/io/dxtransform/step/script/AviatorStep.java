package io.dxtransform.step.script;

import com.googlecode.aviator.Expression;
import com.googlecode.aviator.exception.ExpressionRuntimeException;
import io.dxtransform.rules.expression.Aviator;
import io.dxtransform.rules.expression.Checkpoint;
import io.dxtransform.rules.expression.JavaValues;
import io.dxtransform.rules.expression.Variables;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Effects.Trait;
import io.dxtransform.step.Layout;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.Worker;
import io.dxtransform.step.usercode.ContextLoader;
import io.dxtransform.step.usercode.Declarations;
import io.dxtransform.value.BadValue;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** {@code dx_aviator}: sets a column to an expression's value, or drops the rows where it holds. */
public final class AviatorStep implements Definition {
  private static final String VARS = "vars.";

  private static final Pattern LOCAL =
      Pattern.compile("(?U)\\b(?:let|for)\\s+(\\w+)|\\b(\\w+)\\s*=(?![=~])");

  private final RulesNode parameter;
  private final Declarations declarations;
  private final Code code;
  private final Compiled compiled;
  private final boolean filters;
  private final List<String> columns = new ArrayList<>();
  private final Map<String, Object> constants = new HashMap<>();

  private AviatorStep(RulesNode parameter, StepContext surroundings) {
    this.parameter = parameter;
    declarations = Declarations.strict(parameter, "code", "codeFile", "dropIf");
    RulesNode place = parameter.either("code", "codeFile", "dropIf");
    if (place == null) {
      throw parameter.error("the step needs \"code\", a \"codeFile\" or \"dropIf\"");
    }
    filters = place.key().equals("dropIf");
    if (!filters) {
      ColumnSelector.require(parameter);
    } else if (ColumnSelector.find(parameter) != null) {
      throw parameter.error("\"dropIf\" takes no column");
    }
    code = new Code(place, surroundings);
    compiled = surroundings.shared(place, code.text, Compiled.class, () -> new Compiled(code));
    Variables variables = surroundings.templates().variables();
    for (String name : compiled.expression.getVariableFullNames()) {
      if (name.equals("vars")) {
        constants.put(name, variables.asMap());
      } else if (name.startsWith(VARS)) {
        constants.put(name, variables.require(name.substring(VARS.length()), place));
      } else if (!name.matches("[-+*/%<>=!&|^~]+")) {
        columns.add(name);
      }
    }
  }

  public static Definition define(RulesNode parameter, StepContext surroundings) {
    return new AviatorStep(parameter, surroundings);
  }

  @Override
  public Step bind(Layout layout) {
    Map<String, Integer> inputs = new HashMap<>();
    BitSet reads = new BitSet();
    for (String name : columns) {
      int field = ColumnSelector.named(code.place, StringUtils.strip(name, "`")).in(layout);
      inputs.put(name, field);
      reads.set(field);
    }
    // Aviator lists no name that the script also gives to a variable of its own.
    for (Matcher local = LOCAL.matcher(code.text); local.find(); ) {
      String name = local.group(1) == null ? local.group(2) : local.group(1);
      int shadowed = Layout.indexOf(layout.fields(), name);
      if (shadowed >= 0) {
        inputs.put(name, shadowed);
        reads.set(shadowed);
      }
    }
    BitSet declared = declarations.add(layout);
    declared.or(declarations.retype(layout));
    int field = declarations.column(layout);
    BitSet writes = filters ? new BitSet() : Effects.only(field);
    declared.andNot(writes);
    if (!declared.isEmpty()) {
      throw parameter.error("\"types\" and \"adds\" may name only the step's own column");
    }
    writes.stream().forEach(written -> Declarations.loosen(layout, written));
    Set<Trait> traits = java.util.EnumSet.of(Trait.THROWS, filters ? Trait.DROPS : Trait.THROWS);
    Effects effects = new Effects(field, reads, writes, traits);
    ColumnCoercer fit = filters ? null : new ColumnCoercer(layout.field(field), layout.table());
    return new Step() {
      @Override
      public Effects effects() {
        return effects;
      }

      @Override
      public Worker open(Row row) {
        return new Evaluation(new Scope(row, inputs, constants), field, fit);
      }
    };
  }

  private final class Evaluation implements Worker {
    private final Scope scope;
    private final int field;
    private final @Nullable ColumnCoercer fit;

    Evaluation(Scope scope, int field, @Nullable ColumnCoercer fit) {
      this.scope = scope;
      this.field = field;
      this.fit = fit;
    }

    @Override
    public boolean apply(Row row) {
      Object result =
          compiled.loops ? Checkpoint.guard(row::checkRunning, this::evaluate) : evaluate();
      row.rethrow();
      if (fit != null) {
        row.set(field, fit.apply(JavaValues.toColumn(result)));
        return true;
      }
      if (!(result instanceof Boolean)) {
        throw new BadValue("\"dropIf\" gave neither true nor false");
      }
      return !(Boolean) result;
    }

    private @Nullable Object evaluate() {
      if (!scope.assigned.isEmpty()) {
        scope.assigned.clear();
      }
      try {
        return compiled.expression.execute(scope);
      } catch (ExpressionRuntimeException e) {
        throw e.getCause() instanceof BadValue ? (BadValue) e.getCause() : e;
      }
    }

    @Override
    public int lineOf(Throwable failure) {
      return Code.lineIn(failure, frame -> frame.getClassName().startsWith("AviatorScript_"));
    }
  }

  private static final class Compiled {
    final Expression expression;

    /** Every loop and function has a body in braces, or is a lambda. */
    final boolean loops;

    Compiled(Code code) {
      loops = code.text.contains("{") || code.text.contains("lambda");
      expression =
          ContextLoader.with(ContextLoader.engine(), () -> Aviator.compile(code.text, code::error));
    }
  }

  /** The row as Aviator's variables. Aviator only ever asks it for one name at a time. */
  private static final class Scope extends AbstractMap<String, @Nullable Object> {
    private final Row row;
    private final Map<String, Integer> inputs;
    private final Map<String, Object> constants;

    /** What the script has assigned to names of columns. It changes no column. */
    final Map<String, @Nullable Object> assigned = new HashMap<>();

    Scope(Row row, Map<String, Integer> inputs, Map<String, Object> constants) {
      this.row = row;
      this.inputs = inputs;
      this.constants = constants;
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
      return inputs.containsKey(name) || constants.containsKey(name);
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
      if (!assigned.isEmpty() && assigned.containsKey(name)) {
        return assigned.get(name);
      }
      Integer field = inputs.get(name);
      return field == null ? constants.get(name) : JavaValues.of(row.get(field));
    }

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
      return assigned.put(name, value);
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
      return Collections.emptySet();
    }
  }
}
