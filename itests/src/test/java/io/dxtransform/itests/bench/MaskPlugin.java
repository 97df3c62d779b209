package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Builds a plugin with the benchmarks' three masks. */
final class MaskPlugin {
  private static final String SOURCE =
      """
      import com.alibaba.datax.common.element.Record;
      import com.alibaba.datax.common.element.StringColumn;
      import com.alibaba.datax.core.transport.transformer.GroovyTransformerStaticUtil;

      public class Masks implements io.dxtransform.plugin.RecordTransformer {
        public Record transform(Record record) {
          String p = record.getColumn(2).asString();
          record.setColumn(2, new StringColumn(p.substring(0, 3) + "****" + p.substring(7)));
          String c = record.getColumn(4).asString();
          record.setColumn(4, new StringColumn(c.substring(0, 6) + "********" + c.substring(14)));
          record.setColumn(3, new StringColumn(GroovyTransformerStaticUtil.md5(record.getColumn(3).asString())));
          return record;
        }
      }
      """;

  private MaskPlugin() {}

  /** Rules that run it, with its jar beside them. */
  static Path rules() throws IOException {
    Path rules = People.rules("{\"name\": \"Masks\", \"parameter\": {}}");
    Path source = Project.write("Masks.java", SOURCE);
    Path jar =
        Files.createDirectories(rules.resolveSibling("plugin/transformer")).resolve("masks.jar");
    run(
        "javac",
        "-cp",
        Project.file("transform-engine/target/classes").toString(),
        source.toString());
    run("jar", "cf", jar.toString(), "-C", source.getParent().toString(), "Masks.class");
    return rules;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
