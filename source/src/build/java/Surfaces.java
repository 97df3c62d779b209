import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a base class for each JDBC interface that we implement, from the rules in surfaces.txt. A
 * method that no rule names is refused, so it cannot reach a real object.
 *
 * <p>A heading gives the class, its interface, and its superclass if it has one. Under it, {@code
 * PATTERN => BODY} is for the methods whose {@code name(Types):Result}, or name alone, matches; the
 * first wins. Any other line is a member of the class.
 *
 * <p>A body is Java with $name, $args, $rest (all arguments but a0), $type and $return. "forward"
 * calls real(), and "own" leaves the method to the subclass.
 */
public final class Surfaces {
  private record Rule(Pattern signature, String body) {}

  private Surfaces() {}

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    String text = Files.readString(Path.of(args[0])).replaceAll("(?m)^\\s*#.*\n", "");
    for (String surface : text.replaceAll("\\\\\n\\s*", "").strip().split("\n(?=\\S)")) {
      write(surface.lines().map(String::strip).filter(line -> !line.isEmpty()).toList(), args[1]);
    }
  }

  private static void write(List<String> lines, String folder)
      throws IOException, ClassNotFoundException {
    String[] head = lines.get(0).split(" ");
    String name = "io.dxtransform." + head[0];
    Class<?> api = Class.forName("java.sql." + head[1]);
    boolean inherits = head.length > 2;
    int dot = name.lastIndexOf('.');
    StringBuilder out = new StringBuilder("package " + name.substring(0, dot) + ";\n\n");
    out.append("import java.sql.*;\nimport org.jspecify.annotations.*;\n\n")
        .append("@SuppressWarnings({\"deprecation\", \"cast\"})\n@NullUnmarked\nabstract class ")
        .append(name.substring(dot + 1) + (inherits ? " extends " + head[2] : ""))
        .append(" implements " + api.getName() + " {\n");
    List<Rule> rules = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] rule = line.split(" => ", 2);
      if (rule.length == 2) {
        rules.add(new Rule(Pattern.compile("(" + rule[0] + ")(\\(.*)?"), rule[1]));
      } else {
        out.append("  ").append(line).append("\n");
      }
    }
    Arrays.stream(inherits ? api.getDeclaredMethods() : api.getMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .sorted(Comparator.comparing(Surfaces::signature))
        .forEach(method -> out.append(method(method, rules)));
    Path file = Path.of(folder, name.replace('.', '/') + ".java");
    String source = out.append("}\n").toString();
    if (!Files.exists(file) || !Files.readString(file).equals(source)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, source);
    }
  }

  private static String signature(Method method) {
    return Arrays.stream(method.getParameterTypes())
        .map(Class::getSimpleName)
        .collect(Collectors.joining(",", method.getName() + "(", ")"))
        .concat(":" + method.getReturnType().getSimpleName());
  }

  private static String method(Method method, List<Rule> rules) {
    String body =
        switch (method.getName()) {
          case "unwrap" -> "return io.dxtransform.result.JdbcValueGuard.unwrap(this, a0);";
          case "isWrapperFor" -> "return a0.isInstance(this);";
          default ->
              rules.stream()
                  .filter(rule -> rule.signature().matcher(signature(method)).matches())
                  .map(Rule::body)
                  .findFirst()
                  .orElse(method.isDefault() ? "own" : "refuse");
        };
    if (body.equals("own")) {
      return "";
    }
    Type[] types = method.getGenericParameterTypes();
    String result = method.getGenericReturnType().getTypeName();
    String code =
        body.replace(
                "refuse", "throw io.dxtransform.result.JdbcValueGuard.refusal(\"$api.$name\");")
            .replace("forward", "$return real().$name($args);")
            .replace("$return ", result.equals("void") ? "" : "return ")
            .replace("$api", method.getDeclaringClass().getSimpleName())
            .replace("$name", method.getName())
            .replace("$type", method.getReturnType().getTypeName())
            .replace("$args", arguments(0, types.length))
            .replace(", $rest", types.length > 1 ? ", $rest" : "")
            .replace("$rest", arguments(1, types.length));
    return "\n  @Override\n  public %s%s %s(%s)%s {\n    %s\n  }\n"
        .formatted(
            Arrays.stream(method.getTypeParameters())
                .map(type -> "<" + type + " extends " + type.getBounds()[0].getTypeName() + "> ")
                .collect(Collectors.joining()),
            result,
            method.getName(),
            IntStream.range(0, types.length)
                .mapToObj(i -> types[i].getTypeName() + " a" + i)
                .collect(Collectors.joining(", ")),
            Arrays.stream(method.getExceptionTypes())
                .map(type -> " throws " + type.getName())
                .collect(Collectors.joining()),
            code);
  }

  private static String arguments(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "a" + i).collect(Collectors.joining(", "));
  }
}
