package io.dxtransform.cli.scan;

import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import io.dxtransform.value.BadValue;
import io.dxtransform.value.array.ArrayType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Judges a table's columns: each by itself, and then by what else its rows hold. */
final class TableSample {
  /** So much is kept to compare columns with one another. */
  private static final int ROWS_KEPT = 300;

  private static final int CHARACTERS_KEPT = 300;

  /** Anything shorter turns up in other text by chance. */
  private static final int SHORTEST_COPY = 4;

  private static final Set<SensitiveKind> COPIED =
      EnumSet.of(
          SensitiveKind.NAME,
          SensitiveKind.EMAIL,
          SensitiveKind.PHONE,
          SensitiveKind.ADDRESS,
          SensitiveKind.ID_NUMBER);
  private static final Pattern SETTING_VALUE = Pattern.compile("(.*_)?(value|val)");
  private static final Pattern SETTING_KEY =
      Pattern.compile("(.*_)?(key|name|code|setting|option|param|title)");

  private final Table table;
  private final List<ColumnSample> columns = new ArrayList<>();
  private final List<@Nullable ArrayType> arrays = new ArrayList<>();
  private final List<String[]> rows = new ArrayList<>();

  TableSample(Table table) {
    this.table = table;
    for (Field field : table.fields()) {
      columns.add(new ColumnSample(field.name(), ValueType.of(field.type())));
      arrays.add(ArrayType.of(field.type()));
    }
  }

  /** Whether a field's values can tell more than its name and type do. */
  boolean needs(int field) {
    ValueType type = columns.get(field).type;
    return type.holdsText() || type == ValueType.INTEGER || type == ValueType.SMALL_INTEGER;
  }

  /** Takes a value for each field, which is null if it was not needed. */
  void add(@Nullable String[] row) {
    String[] kept = new String[row.length];
    for (int field = 0; field < row.length; field++) {
      add(field, row[field]);
      kept[field] = StringUtils.left(ColumnSample.cut(row[field]), CHARACTERS_KEPT);
    }
    if (rows.size() < ROWS_KEPT) {
      rows.add(kept);
    }
  }

  private void add(int field, @Nullable String value) {
    ArrayType array = arrays.get(field);
    ColumnSample column = columns.get(field);
    try {
      if (array != null && value != null) {
        array.map(
            array.read(new StringColumn(value)),
            element -> {
              column.add(element);
              return "";
            });
        return;
      }
    } catch (BadValue e) {
      // H2 prints some arrays in a way that cannot be read back, but their text can be searched.
    }
    column.add(value);
  }

  /** The columns that look sensitive, by position. */
  Map<Integer, Guess> classify() {
    NameHints names =
        new NameHints(
            table.name(), columns.stream().map(column -> column.name).collect(Collectors.toList()));
    Map<Integer, Guess> alone = new TreeMap<>();
    for (int field = 0; field < columns.size(); field++) {
      Guess guess = columns.get(field).classify(names);
      if (guess != null) {
        alone.put(field, guess);
      }
    }
    Map<Integer, Guess> all = new TreeMap<>(alone);
    for (int field = 0; field < columns.size(); field++) {
      Guess own = alone.get(field);
      if (columns.get(field).type.holdsText()
          && (own == null || own.kind == SensitiveKind.FREE_TEXT)) {
        Guess guess =
            holdsSecretSetting(field)
                ? new Guess(SensitiveKind.SECRET, "the names of its rows")
                : asCopy(field, alone);
        if (guess != null) {
          all.put(field, guess);
        }
      }
    }
    return all;
  }

  /** As in the row ('smtp_password', 'hunter2') of a table of settings. */
  private boolean holdsSecretSetting(int field) {
    if (!isNamed(field, SETTING_VALUE)) {
      return false;
    }
    return IntStream.range(0, columns.size())
        .filter(key -> isNamed(key, SETTING_KEY))
        .anyMatch(key -> rows.stream().anyMatch(row -> isSecretSetting(row[key], row[field])));
  }

  private static boolean isSecretSetting(String key, String value) {
    return !value.isEmpty()
        && !ValueShapes.isSwitch(value)
        && NameHints.suggestsAnywhere(SensitiveKind.SECRET, key);
  }

  private boolean isNamed(int field, Pattern names) {
    return names.matcher(NameHints.words(columns.get(field).name)).matches();
  }

  private @Nullable Guess asCopy(int field, Map<Integer, Guess> sensitive) {
    ColumnSample column = columns.get(field);
    boolean isVector = column.type == ValueType.SEARCH_VECTOR;
    for (Map.Entry<Integer, Guess> other : sensitive.entrySet()) {
      int original = other.getKey();
      if (original == field
          || !COPIED.contains(other.getValue().kind)
          || !columns.get(original).type.holdsText()) {
        continue;
      }
      int compared = 0;
      int copies = 0;
      // Rows of test data may have one word in every column.
      Set<String> copied = new HashSet<>();
      for (String[] row : rows) {
        if (!row[field].isEmpty() && row[original].length() >= (isVector ? 1 : SHORTEST_COPY)) {
          compared++;
          if (repeats(row[field], row[original], isVector)) {
            copies++;
            copied.add(row[original]);
          }
        }
      }
      if ((copied.size() > (isVector ? 0 : 1) && copies * 2 >= compared)
          || (isVector && column.isEmpty())) {
        return new Guess(SensitiveKind.COPY, "its likeness to " + columns.get(original).name);
      }
    }
    return null;
  }

  /** A search vector holds stems: 'mari':1 for Mary. A slug holds mary-smith. */
  private static boolean repeats(String text, String original, boolean isVector) {
    if (!isVector) {
      String letters = Remnants.lettersAndDigits(original);
      return letters.length() >= SHORTEST_COPY && Remnants.lettersAndDigits(text).contains(letters);
    }
    return Arrays.stream(original.toLowerCase(Locale.ROOT).split("\\s+"))
        .anyMatch(word -> text.toLowerCase(Locale.ROOT).contains("'" + StringUtils.left(word, 3)));
  }
}
