package io.dxtransform.cli.draft;

import com.alibaba.fastjson2.JSON;
import io.dxtransform.cli.scan.SensitiveKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One step of a draft, without its column. Immutable. */
final class DraftStep {
  static final String KEY = "${env." + RulesDraft.KEY_VARIABLE + "}";

  final String name;

  /** Each parameter as JSON, with a comma before it. */
  private final String parameters;

  DraftStep(String name) {
    this(name, "");
  }

  private DraftStep(String name, String parameters) {
    this.name = name;
    this.parameters = parameters;
  }

  static DraftStep keyed(String name) {
    return new DraftStep(name).withJson("key", '"' + KEY + '"');
  }

  /** A step whose {@code paras} are this one value. */
  static DraftStep of(String name, @Nullable Object value) {
    return new DraftStep(name).withJson("paras", "[" + literal(value) + "]");
  }

  /** Runs a step on what each of some JSONPaths finds. */
  static DraftStep inJson(List<String> paths, DraftStep nested) {
    return new DraftStep("dx_json")
        .withJson("path", paths.size() == 1 ? literal(paths.get(0)) : list(paths))
        .withJson(
            "transformer",
            "[" + nested.json(StringUtils.removeStart(nested.parameters, ", ")) + "]");
  }

  boolean isNull() {
    return parameters.equals(of("dx_const", null).parameters);
  }

  DraftStep with(String parameter, Object value) {
    return withJson(parameter, literal(value));
  }

  private DraftStep withJson(String parameter, String json) {
    return new DraftStep(name, parameters + ", \"" + parameter + "\": " + json);
  }

  String on(String column) {
    return json("\"column\": " + literal(column) + parameters);
  }

  private String json(String members) {
    return "{\"name\": \"" + name + "\", \"parameter\": {" + members + "}}";
  }

  static String list(List<String> texts) {
    return texts.stream().map(DraftStep::literal).collect(Collectors.joining(", ", "[", "]"));
  }

  /** A name must not be taken for an expression when the rules are read. */
  static String literal(@Nullable Object value) {
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    }
    return value instanceof String
        ? JSON.toJSONString(((String) value).replace("${", "$${"))
        : String.valueOf(value);
  }

  /** The mask that suits a kind of text. */
  static DraftStep stars(SensitiveKind kind) {
    DraftStep mask = new DraftStep("dx_mask");
    switch (kind) {
      case EMAIL:
        return mask.with("preset", "email");
      case PHONE:
        return mask.with("preset", "phone");
      case CARD_NUMBER:
        return mask.with("preset", "bankCard");
      case NAME:
        return mask.with("preset", "name");
      case ID_NUMBER:
        // The idCard preset suits 18 digits. It would cover all of an SSN.
        return mask.with("keepLast", 4);
      case FREE_TEXT:
        return new DraftStep("dx_redact");
      default:
        return mask;
    }
  }
}
