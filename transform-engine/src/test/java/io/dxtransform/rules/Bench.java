package io.dxtransform.rules;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.chain.Chain;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.Program;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.Run;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.table.Table;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Rules bound to a table that is held in memory, driven as the JDBC side drives them. */
final class Bench implements AutoCloseable {
  static final String CUSTOMERS =
      "id bigint, name varchar(40), phone varchar(11), email varchar(30), status varchar(10),"
          + " balance numeric(12,2), born date";

  /** A cell that no Column can hold, as a zero date is. */
  static final String UNREADABLE = "0000-00-00";

  final Table table;
  final Rules rules;
  final Chain chain;
  final RowAccounting accounting;
  final Path log;

  Bench(Path folder, String columns, String json) throws Exception {
    this(folder, columns, json, Map.of());
  }

  Bench(Path folder, String columns, String json, Map<String, String> vars) throws Exception {
    this(folder, table("customers", columns), open(folder, json).resolve(vars, "bi"));
  }

  Bench(Path folder, Table table, Rules rules) throws Exception {
    this.table = table;
    this.rules = rules;
    chain = rules.bind(table, entries(rules, table));
    log = folder.resolve("dirty.jsonl");
    accounting = rules.openAccounting(log);
  }

  static Map<TableRule, Table> entries(Rules rules, Table table) {
    Map<TableRule, Table> entries = new LinkedHashMap<>();
    for (TableRule entry : rules.tables()) {
      if (entry.matches(List.of("public"), table.name())) {
        entries.put(entry, table);
      }
    }
    return entries;
  }

  static RulesFile open(Path folder, String json) throws Exception {
    Path file = Files.writeString(folder.resolve("rules.json"), json);
    return RulesFile.open(file.toString(), Bench.class.getClassLoader());
  }

  /** Rules with these steps on {@code customers}. Backticks stand for double quotes. */
  static String steps(String... steps) {
    return with("", steps);
  }

  static String with(String settings, String... steps) {
    String list = String.join(",\n", steps);
    return ("{" + settings + "`tables`: {`customers`: {`transformer`: [" + list + "]}}}")
        .replace('`', '"');
  }

  static String step(String name, String parameter) {
    return "{`name`: `" + name + "`, `parameter`: {" + parameter + "}}";
  }

  /** The first column is the primary key. */
  static Table table(String name, String columns) {
    List<Field> fields = new ArrayList<>();
    for (String column : columns.split(", ")) {
      String[] parts = column.split(" ", 2);
      fields.add(new Field(parts[0], type(parts[1]), true));
    }
    return new Table("public", name, fields, List.of(0));
  }

  private static FieldType type(String sql) {
    String[] parts = sql.split("[(,)]");
    int size = parts.length > 1 ? Integer.parseInt(parts[1]) : 0;
    int scale = parts.length > 2 ? Integer.parseInt(parts[2]) : 0;
    return switch (parts[0]) {
      case "bigint" -> new FieldType(Kind.LONG, Types.BIGINT, sql, 19, 0, false);
      case "smallint" -> new FieldType(Kind.LONG, Types.SMALLINT, sql, 5, 0, false);
      case "varchar" -> new FieldType(Kind.STRING, Types.VARCHAR, sql, size, 0, false);
      case "numeric" -> new FieldType(Kind.DOUBLE, Types.NUMERIC, sql, size, scale, false);
      case "double" -> new FieldType(Kind.DOUBLE, Types.DOUBLE, sql, 17, 0, false);
      case "boolean" -> new FieldType(Kind.BOOL, Types.BOOLEAN, sql, 1, 0, false);
      case "date" -> new FieldType(Kind.DATE, Types.DATE, sql, 10, 0, false);
      case "time" -> new FieldType(Kind.TIME, Types.TIME, sql, 8, 0, false);
      case "timestamp" -> new FieldType(Kind.DATETIME, Types.TIMESTAMP, sql, 26, 6, false);
      case "bytea", "binary", "bit" -> new FieldType(Kind.BYTES, Types.BINARY, sql, 0, 0, false);
      default -> new FieldType(Kind.OTHER, Types.OTHER, sql, 0, 0, false);
    };
  }

  static Column cell(Kind kind, String text) {
    if (text == null) {
      return ColumnCoercer.nullOf(kind);
    }
    return switch (kind) {
      case LONG -> new LongColumn(text);
      case DOUBLE -> new DoubleColumn(text);
      case BOOL -> new BoolColumn(text);
      case DATE -> new DateColumn(java.sql.Date.valueOf(text));
      case TIME -> new DateColumn(Time.valueOf(text));
      case DATETIME -> new DateColumn(Timestamp.valueOf(text));
      case BYTES -> new BytesColumn(text.getBytes(StandardCharsets.UTF_8));
      default -> new StringColumn(text);
    };
  }

  /** The cells of a customer, with one of them replaced for each name and value that follow. */
  static String[] customer(String... changes) {
    String[] cells = {
      "7", "Ann Lee", "13812345678", "ann@example.com", "active", "1234.50", "1990-05-17"
    };
    for (int i = 0; i < changes.length; i += 2) {
      cells[TableLayout.indexOf(table("customers", CUSTOMERS).fields(), changes[i])] =
          changes[i + 1];
    }
    return cells;
  }

  /** The program for these columns, or for all if none are named. */
  Program program(String... wanted) {
    BitSet fields = new BitSet();
    fields.set(0, wanted.length == 0 ? chain.fields().size() : 0);
    for (String name : wanted) {
      fields.set(TableLayout.indexOf(chain.fields(), name));
    }
    return chain.select(fields);
  }

  /** A run that reads whatever row is in the array, and only the inputs that it announced. */
  Run start(Program program, Execution execution, String[] cells) {
    BitSet inputs = program.inputs();
    return program.start(
        execution,
        field -> {
          if (!inputs.get(field)) {
            throw new SQLException("field " + field + " is no input");
          }
          return cell(table.fields().get(field).type().kind(), cells[field]);
        });
  }

  /** The visible columns of the transformed row; null if it is filtered or dirty. */
  Map<String, String> row(String... cells) throws SQLException {
    try (Run run = start(program(), accounting.begin(), cells)) {
      if (!run.accept()) {
        return null;
      }
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 0; i < chain.fields().size(); i++) {
        Column value = chain.changes(i) ? run.written(i) : null;
        if (!chain.hides(i)) {
          row.put(chain.fields().get(i).name(), value == null ? cells[i] : text(value));
        }
      }
      return row;
    }
  }

  private static String text(Column value) {
    return value instanceof DateColumn date
            && date.getRawData() != null
            && date.getSubType() == DateColumn.DateType.DATETIME
        ? date.asTimestamp().toString().replaceFirst("\\.0$", "")
        : value.asString();
  }

  /** The second column's new value, or "filtered" or "dirty". */
  String outcome(String value) throws SQLException {
    long dirty = accounting.rowsDirty();
    Map<String, String> row = row("1", value);
    if (row == null) {
      return accounting.rowsDirty() > dirty ? "dirty" : "filtered";
    }
    return row.get(table.fields().get(1).name());
  }

  List<String> inputs(String... wanted) {
    return program(wanted).inputs().stream().mapToObj(i -> table.fields().get(i).name()).toList();
  }

  List<String> changed() {
    return IntStream.range(0, chain.fields().size())
        .filter(chain::changes)
        .mapToObj(i -> chain.fields().get(i).name())
        .toList();
  }

  Field field(String name) {
    return chain.fields().get(TableLayout.indexOf(chain.fields(), name));
  }

  List<String> logged() throws IOException {
    return Files.exists(log) ? Files.readAllLines(log) : List.of();
  }

  @Override
  public void close() {
    accounting.close();
  }
}
