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
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepEffects.Behavior;
import io.dxtransform.step.StepWorker;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.usercode.ContextLoader;
import io.dxtransform.step.usercode.Declarations;
import io.dxtransform.table.Field;
import io.dxtransform.value.BadValue;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** {@code dx_aviator}: sets a column to an expression's value, or drops the rows where it holds. */
public final class AviatorStep implements StepDefinition {
  private static final String VARS = "vars.";

  private static final Pattern LOCAL =
      Pattern.compile("(?U)\\b(?:let|for)\\s+(\\w+)|\\b(\\w+)\\s*=(?![=~])");

  private final RulesNode parameter;
  private final Declarations declarations;
  private final ScriptSource code;
  private final Compiled compiled;
  private final boolean filters;
  private final List<String> columns = new ArrayList<>();
  private final Map<String, Object> constants = new HashMap<>();

  private AviatorStep(RulesNode parameter, StepContext context) {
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
    code = new ScriptSource(place, context);
    compiled = context.shared(place, code.text, Compiled.class, () -> new Compiled(code));
    Variables variables = context.templates().variables();
    for (String name : compiled.expression.getVariableFullNames()) {
      if (name.equals("vars")) {
        constants.put(name, context.scriptVariables(code.text, place));
      } else if (name.startsWith(VARS)) {
        constants.put(name, variables.oneForScript(name.substring(VARS.length()), place));
      } else if (!name.matches("[-+*/%<>=!&|^~]+")) {
        columns.add(name);
      }
    }
  }

  public static StepDefinition define(RulesNode parameter, StepContext context) {
    return new AviatorStep(parameter, context);
  }

  @Override
  public Step bind(TableLayout layout) {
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
      int shadowed = TableLayout.indexOf(layout.fields(), name);
      if (shadowed >= 0) {
        inputs.put(name, shadowed);
        reads.set(shadowed);
      }
    }
    List<Field> before = new ArrayList<>(layout.fields());
    BitSet declared = declarations.add(layout);
    declared.or(declarations.retype(layout));
    int field = declarations.column(layout);
    BitSet writes = filters ? new BitSet() : StepEffects.only(field);
    declared.andNot(writes);
    if (!declared.isEmpty()) {
      throw parameter.error("\"types\" and \"adds\" may name only the step's own column");
    }
    writes.stream().forEach(written -> Declarations.widen(layout, written));
    Set<Behavior> behaviors =
        EnumSet.of(Behavior.THROWS, filters ? Behavior.DROPS : Behavior.THROWS);
    StepEffects effects = new StepEffects(field, reads, writes, behaviors);
    ColumnCoercer coercer = filters ? null : new ColumnCoercer(layout.field(field), layout.table());
    List<Field> after = new ArrayList<>(layout.fields());
    return new Step() {
      @Override
      public boolean isDeterministic() {
        return false;
      }

      @Override
      public StepEffects effects() {
        return effects;
      }

      @Override
      public boolean mayLeaveValue() {
        return true;
      }

      @Override
      public StepWorker open(Row row) {
        return new Evaluation(new Scope(row, inputs, constants), field, coercer);
      }

      @Override
      public void sql(SqlRow row) throws NoSqlForm {
        AviatorSql sql = new AviatorSql(code.text, inputs, before, constants, row);
        if (filters) {
          sql.drop();
        } else {
          sql.set(field, after.get(field).type());
        }
      }
    };
  }

  private final class Evaluation implements StepWorker {
    private final Scope scope;
    private final int field;
    private final @Nullable ColumnCoercer coercer;

    Evaluation(Scope scope, int field, @Nullable ColumnCoercer coercer) {
      this.scope = scope;
      this.field = field;
      this.coercer = coercer;
    }

    @Override
    public boolean apply(Row row) {
      Object result =
          compiled.loops ? Checkpoint.guard(row::checkRunning, this::evaluate) : evaluate();
      row.rethrow();
      if (coercer != null) {
        row.set(field, coercer.apply(JavaValues.toColumn(result)));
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
      return ScriptSource.lineIn(
          failure, frame -> frame.getClassName().startsWith("AviatorScript_"));
    }
  }

  private static final class Compiled {
    final Expression expression;

    /** Every loop and function has a body in braces, or is a lambda. */
    final boolean loops;

    Compiled(ScriptSource code) {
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
