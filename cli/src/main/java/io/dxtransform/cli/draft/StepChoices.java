package io.dxtransform.cli.draft;

import io.dxtransform.cli.scan.Guess;
import io.dxtransform.cli.scan.SensitiveKind;
import io.dxtransform.cli.scan.ValueType;
import io.dxtransform.detect.Detector;
import io.dxtransform.table.Kind;
import io.dxtransform.value.array.ArrayType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The ways to cover one group of columns, the best first. Each is a list of steps, and keeps the
 * columns' type. {@link StepTrial} tells which of them work.
 */
final class StepChoices {
  /** The declared length from which dx_fake's unique kinds give the same in every column. */
  private static final int FULL_FAKE_WIDTH = 37;

  private static final int PSEUDONYM_LENGTH = 32;

  /** With fewer hex digits, two of a million pseudonyms may well be equal. */
  private static final int SHORTEST_UNIQUE_PSEUDONYM = 12;

  private static final int LONGEST_PREFIX = 3;
  private static final int HALF_A_YEAR = 182;
  private static final Pattern CHINESE = Pattern.compile("\\p{IsHan}|^1[3-9][0-9]{9}$");
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_ .-]{0,63}");

  private final ColumnGroup group;
  private final Guess guess;
  private final Style style;
  private final List<String> sample;
  private final ValueType type;
  private final SampleSizes sizes;

  /** The sample is the first column's values, without NULLs. */
  StepChoices(ColumnGroup group, Guess guess, Style style, List<String> sample) {
    this.group = group;
    this.guess = guess;
    this.style = style;
    this.sample = sample;
    sizes = new SampleSizes(sample);
    type = ValueType.of(group.type);
  }

  /** Those that keep different values different. There may be none. */
  List<List<DraftStep>> oneToOne() {
    List<List<DraftStep>> choices = new ArrayList<>();
    if (isJson()) {
      choices.add(inDocument(true));
    } else if (type == ValueType.TEXT) {
      addEach(choices, uniqueText());
    } else if (type == ValueType.UUID) {
      addEach(choices, DraftStep.keyed("dx_fpe"));
    } else if (type == ValueType.NETWORK || type == ValueType.BYTES) {
      addEach(choices, pseudonym());
    } else if (type == ValueType.INTEGER || type == ValueType.SMALL_INTEGER) {
      addEach(
          choices, enciphered(group.greatest), enciphered(sizes.allNines().min(group.greatest)));
    }
    if (group.keyPartner != null && (type == ValueType.DATE || type.isNumber())) {
      // Rows with one value in the other column move alike, so they stay different.
      addEach(choices, shift(group.keyPartner));
    }
    if (group.isNullable && group.columns.size() == 1) {
      addEach(choices, constant(null));
    }
    return choices;
  }

  private DraftStep[] uniqueText() {
    List<DraftStep> steps = new ArrayList<>();
    SensitiveKind kind = guess.kind;
    boolean hasUniqueFake = kind == SensitiveKind.EMAIL || kind == SensitiveKind.USER_NAME;
    if (hasUniqueFake && (group.hasOneWidth || group.width >= FULL_FAKE_WIDTH)) {
      steps.add(folded(fake(kind)));
    }
    // dx_fpe covers a short or non-ASCII value with stars, and a later row may hold one.
    boolean hasFormat =
        kind != SensitiveKind.NAME
            && kind != SensitiveKind.USER_NAME
            && kind != SensitiveKind.ADDRESS
            && kind != SensitiveKind.COPY
            && !kind.isPartial();
    List<DraftStep> ciphers = ciphers();
    steps.addAll(hasFormat ? ciphers : Collections.emptyList());
    if (group.width >= SHORTEST_UNIQUE_PSEUDONYM) {
      steps.add(folded(pseudonym()));
    }
    steps.addAll(hasFormat ? Collections.emptyList() : ciphers);
    return steps.toArray(new DraftStep[0]);
  }

  /** Those for a column whose values may become equal. The last always covers it. */
  List<List<DraftStep>> others() {
    List<List<DraftStep>> choices = new ArrayList<>();
    if (isJson()) {
      if (style == Style.FAKE) {
        choices.add(inDocument(true));
      }
      choices.add(inDocument(false));
      addEach(
          choices,
          DraftStep.inJson(Collections.singletonList("$"), new DraftStep("dx_mask")),
          constant("{}"));
    } else if (type == ValueType.TEXT) {
      addText(choices);
    } else if (type.isNumber()) {
      addNumber(choices);
    } else if (type == ValueType.DATE) {
      addDate(choices);
    } else if (type == ValueType.XML && guess.kind == SensitiveKind.FREE_TEXT) {
      addEach(choices, new DraftStep("dx_redact"));
    } else if (type == ValueType.UUID) {
      addEach(choices, DraftStep.keyed("dx_fpe"));
    }
    DraftStep blank = blank();
    boolean nullFirst = group.isNullable && (type == ValueType.BYTES || type == ValueType.POINT);
    if (blank != null && !nullFirst) {
      addEach(choices, blank);
    }
    addEach(choices, constant(null));
    return choices;
  }

  private void addText(List<List<DraftStep>> choices) {
    if (group.isKey) {
      addEach(choices, folded(pseudonym()));
    }
    DraftStep plausible = plausible(guess.kind);
    DraftStep stars = keepingType(DraftStep.stars(guess.kind));
    addEach(choices, style == Style.FAKE && plausible != null ? plausible : stars);
    // A constraint on the format may refuse stars, or fakes.
    if (plausible != null) {
      addEach(choices, plausible);
    }
    addEach(choices, ciphers().toArray(new DraftStep[0]));
    addEach(choices, stars, keepingType(new DraftStep("dx_mask")));
  }

  /** A constraint often fixes how a value starts, as in phone LIKE '+1%'. */
  private List<DraftStep> ciphers() {
    List<DraftStep> steps = new ArrayList<>(Collections.singleton(DraftStep.keyed("dx_fpe")));
    for (int kept = 1; group.hasChecks && kept <= LONGEST_PREFIX; kept++) {
      steps.add(DraftStep.keyed("dx_fpe").with("keepFirst", kept));
    }
    return steps;
  }

  private void addNumber(List<List<DraftStep>> choices) {
    DraftStep[] constants = {
      constant(0), constant(1), constant(sizes.magnitude()), constant(sizes.roundMedian())
    };
    boolean isAmount =
        guess.kind == SensitiveKind.PAY
            || guess.kind == SensitiveKind.COORDINATES
            || guess.kind == SensitiveKind.BIRTH_DATE;
    DraftStep[] plausible =
        isAmount
            ? new DraftStep[] {shift(group.rowKey), DraftStep.of("dx_bucket", range())}
            : new DraftStep[] {
              enciphered(group.greatest), enciphered(sizes.allNines().min(group.greatest))
            };
    // A constant that meets a constraint in the sample meets it in every row.
    addEach(
        choices,
        style == Style.FAKE && !group.hasChecks
            ? ArrayUtils.addAll(plausible, constants)
            : ArrayUtils.addAll(constants, plausible));
  }

  private void addDate(List<List<DraftStep>> choices) {
    if (style == Style.FAKE && !group.hasChecks && !group.isKey) {
      addEach(choices, shift(group.rowKey));
    }
    addEach(choices, DraftStep.of("dx_date_trunc", "year"), DraftStep.of("dx_date_trunc", "month"));
  }

  /** A value of the type that says nothing; null if none is known. */
  private @Nullable DraftStep blank() {
    if (ArrayType.of(group.type) != null) {
      return constant("{}");
    }
    switch (type) {
      case XML:
        return constant("<masked/>");
      case NETWORK:
        return constant("192.0.2.1");
      case DATE:
        return constant("1970-01-02");
      case POINT:
        return ValueType.plainName(group.type).equals("point")
                && group.type.kind() == Kind.OTHER
                && group.type.jdbcType() == Types.OTHER
            ? constant("(0,0)")
            : null;
      case BYTES:
        return constant(group.type.kind() == Kind.BYTES ? "" : "0");
      case SEARCH_VECTOR:
        return constant("");
      default:
        return ValueType.plainName(group.type).equals("hstore") ? constant("") : null;
    }
  }

  private boolean isJson() {
    return ArrayType.of(group.type) == null
        && (type == ValueType.JSON
            || (type == ValueType.TEXT
                && !sample.isEmpty()
                && sample.stream().allMatch(value -> value.matches("(?s)\\s*[{\\[].*"))));
  }

  /** A step for each kind of sensitive key. With stars, all else is searched too. */
  private List<DraftStep> inDocument(boolean plausible) {
    Map<SensitiveKind, List<String>> paths = new EnumMap<>(SensitiveKind.class);
    guess.keys.forEach(
        (key, kind) -> {
          if (PLAIN_KEY.matcher(key).matches() && Detector.ALL.find(key).isEmpty()) {
            paths
                .computeIfAbsent(kind, each -> new ArrayList<>())
                .add(key.matches("\\w+") ? "$.." + key : "$..['" + key + "']");
          }
        });
    if (!guess.kind.isPartial()) {
      paths.put(guess.kind, Collections.singletonList("$"));
    } else if (!plausible || paths.isEmpty()) {
      paths.put(SensitiveKind.FREE_TEXT, Collections.singletonList("$"));
    }
    List<DraftStep> steps = new ArrayList<>();
    paths.forEach(
        (kind, found) -> {
          DraftStep step = DraftStep.inJson(found, nested(kind, plausible));
          // A later row of a text column may hold something else than JSON.
          steps.add(
              type == ValueType.TEXT && group.isNullable ? step.with("onError", "null") : step);
        });
    return steps;
  }

  private DraftStep nested(SensitiveKind kind, boolean plausible) {
    if (kind == SensitiveKind.PAY || kind == SensitiveKind.COORDINATES) {
      return DraftStep.of("dx_const", 0);
    } else if (group.isKey && plausible && !kind.isPartial()) {
      return kind == SensitiveKind.EMAIL
          ? fake(kind)
          : DraftStep.keyed("dx_hmac").with("length", PSEUDONYM_LENGTH);
    } else if (plausible && fakeKind(kind) != null) {
      return fake(kind);
    }
    return DraftStep.stars(kind);
  }

  private @Nullable DraftStep plausible(SensitiveKind kind) {
    if (fakeKind(kind) != null) {
      return fake(kind);
    } else if (kind == SensitiveKind.ID_NUMBER || kind == SensitiveKind.CARD_NUMBER) {
      return DraftStep.keyed("dx_fpe");
    } else if (kind == SensitiveKind.IP_ADDRESS) {
      return constant("192.0.2.1");
    }
    return kind == SensitiveKind.BIRTH_DATE ? constant("1970-01-02") : null;
  }

  private DraftStep fake(SensitiveKind kind) {
    DraftStep step =
        DraftStep.keyed("dx_fake").with("kind", Objects.requireNonNull(fakeKind(kind)));
    long chinese = sample.stream().filter(value -> CHINESE.matcher(value).find()).count();
    return chinese * 2 > sample.size() ? step.with("locale", "zh-CN") : step;
  }

  private @Nullable String fakeKind(SensitiveKind kind) {
    switch (kind) {
      case EMAIL:
      case PHONE:
      case ADDRESS:
      case POSTCODE:
        return kind.name().toLowerCase(Locale.ROOT);
      case USER_NAME:
        return "username";
      case NAME:
        String column = group.columns.get(0).column;
        if (column.matches("(?i).*(first|given|middle|fore).*|f_?name")) {
          return "firstName";
        }
        return column.matches("(?i).*(last|family|surname|maiden).*|l_?name") ? "lastName" : "name";
      default:
        return null;
    }
  }

  private DraftStep pseudonym() {
    return DraftStep.keyed("dx_hmac")
        .with("length", Math.min(group.width, PSEUDONYM_LENGTH))
        .with("keepType", true);
  }

  /** Ann@x.io may refer to ann@x.io where the columns compare so. */
  private DraftStep folded(DraftStep step) {
    return group.ignoresCase ? step.with("ignoreCase", true) : step;
  }

  /** A mask leaves a VARCHAR as it is. */
  private DraftStep keepingType(DraftStep step) {
    boolean isVarchar = ValueType.plainName(group.type).matches("varchar|character varying");
    return isVarchar || !step.name.equals("dx_mask") ? step : step.with("keepType", true);
  }

  private DraftStep constant(@Nullable Object value) {
    DraftStep step = DraftStep.of("dx_const", value);
    return value != null && group.type.kind() == Kind.STRING ? step.with("keepType", true) : step;
  }

  private static DraftStep enciphered(BigDecimal max) {
    return DraftStep.keyed("dx_fpe").with("max", max.setScale(0, RoundingMode.DOWN));
  }

  private DraftStep shift(String by) {
    return DraftStep.keyed("dx_shift")
        .with("by", by)
        .with("range", type == ValueType.DATE ? BigDecimal.valueOf(HALF_A_YEAR) : range());
  }

  /** How far to blur an amount: about ten kilometres, five years, or a part of the usual pay. */
  private BigDecimal range() {
    if (guess.kind == SensitiveKind.COORDINATES) {
      return new BigDecimal("0.1000");
    }
    return guess.kind == SensitiveKind.BIRTH_DATE
        ? BigDecimal.valueOf(5)
        : sizes.magnitude().divide(BigDecimal.valueOf(2), 0, RoundingMode.UP);
  }

  private static void addEach(List<List<DraftStep>> choices, DraftStep... steps) {
    Arrays.stream(steps).map(Collections::singletonList).forEach(choices::add);
  }
}
