package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.builtin.TypeKeepingStep.ValueFunction;
import io.dxtransform.step.crypto.KeyedHash;
import io.dxtransform.step.fake.Fakes;
import io.dxtransform.step.fake.Template;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;

/** {@code dx_fake}: a plausible value, chosen by the key and the text. */
final class Fake implements StepDefinition {
  private static final String KINDS =
      "name firstName lastName email username phone address city postcode company";

  /** Cut to one character, every Chinese phone number is the same. */
  private static final int MAX_ATTEMPTS = 16;

  private final RulesNode place;
  private final ColumnSelector target;
  private final String kind;
  private final String key;
  private final String locale;
  private final boolean ignoresCase;

  /** By the column's width. A pattern can bind the step to thousands of columns. */
  private final Map<Integer, Template> templates = new ConcurrentHashMap<>();

  Fake(RulesNode parameter) {
    place = parameter;
    target = new StepArguments(parameter, "kind", "key", "locale", "ignoreCase").target;
    kind = parameter.get("kind").choice(StringUtils.split(KINDS));
    key = parameter.get("key").nonEmptyText();
    locale = parameter.has("locale") ? parameter.get("locale").choice("en", "zh-CN") : "en";
    ignoresCase = parameter.flag("ignoreCase", false);
  }

  @Override
  public Step bind(TableLayout layout) {
    TargetColumn column = new TargetColumn(target.in(layout), layout);
    int width = column.width();
    if (!column.isText()) {
      throw column.wrongType(place, "dx_fake", "text");
    } else if (width < Fakes.leastWidth(kind)) {
      throw place.error(
          String.format(
              "a fake %s needs %s characters to stay unique, and \"%s\" holds %s. Use dx_fpe,"
                  + " which keeps each value's length",
              kind, Fakes.leastWidth(kind), column.name, width));
    }
    Template template = templates.computeIfAbsent(width, this::template);
    StepEffects effects = StepEffects.rewriting(column.field, false);
    return new TypeKeepingStep(column, effects, () -> function(template, width)) {
      @Override
      public boolean suitsKeys() {
        return Fakes.leastWidth(kind) > 1;
      }
    };
  }

  private Template template(int width) {
    try {
      return Fakes.template(kind, locale, width);
    } catch (IllegalStateException e) {
      throw place.error(String.valueOf(e.getMessage()));
    }
  }

  private ValueFunction function(Template template, int width) {
    KeyedHash draws = new KeyedHash("dx_fake " + kind, key);
    StringBuilder out = new StringBuilder();
    return ValueFunction.onText(
        text -> {
          if (text.isEmpty()) {
            return text;
          }
          String folded = ignoresCase ? LetterCase.fold(text) : text;
          // A short list can yield the very value that the fake is to hide. Then it draws again.
          for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            draws.seed(attempt == 0 ? folded : folded + '\0' + attempt);
            out.setLength(0);
            template.append(draws, out);
            String fake =
                out.length() <= width
                    ? out.toString()
                    : StringUtils.stripEnd(out.substring(0, width), " -");
            if (!fake.equalsIgnoreCase(folded)) {
              return fake;
            }
          }
          return "*";
        });
  }
}
