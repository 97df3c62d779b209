package io.dxtransform.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.plugin.RecordTransformer;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds plugins from source, as their authors would. */
final class Jars {
  static final Path EXAMPLE = Path.of("../conf/plugin-example");
  static final String SERVICES = "META-INF/services/" + RecordTransformer.class.getName();

  private Jars() {}

  /** Compiles one public class into a jar, with these other files, and returns its full name. */
  static String build(Path jar, String source, Map<String, String> files) throws IOException {
    Matcher name =
        Pattern.compile("(?s)package (\\S+);.*?public (?:final )?class (\\w+)").matcher(source);
    assertThat(name.find()).isTrue();
    Path work = Files.createTempDirectory(Files.createDirectories(jar.getParent()), "build");
    Path file = Files.writeString(work.resolve(name.group(2) + ".java"), source);
    String[] arguments = {"-proc:none", "-nowarn", "-d", work.toString(), file.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    Files.deleteIfExists(jar);
    try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", "true"));
        Stream<Path> built = Files.walk(work)) {
      for (Path each : built.filter(Files::isRegularFile).toList()) {
        Files.copy(each, place(zip, work.relativize(each).toString()));
      }
      for (Map.Entry<String, String> each : files.entrySet()) {
        Files.writeString(place(zip, each.getKey()), each.getValue());
      }
    }
    return name.group(1) + "." + name.group(2);
  }

  private static Path place(FileSystem zip, String name) throws IOException {
    Path path = zip.getPath("/", name);
    Files.createDirectories(path.getParent());
    return path;
  }

  static void buildForDatax(Path folder, String source) throws IOException {
    String name = build(folder.resolve("plugin.jar"), source, Map.of());
    Files.writeString(folder.resolve("transformer.json"), "{\"class\": \"" + name + "\"}");
  }

  static void buildExample(Path home) throws IOException {
    build(
        home.resolve("plugin/transformer/phone-mask.jar"),
        Files.readString(EXAMPLE.resolve("src/example/PhoneMask.java")),
        Map.of(SERVICES, Files.readString(EXAMPLE.resolve("resources").resolve(SERVICES))));
  }
}
