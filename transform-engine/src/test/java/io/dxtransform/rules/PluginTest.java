package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.chain.Run;
import io.dxtransform.plugin.RecordTransformer;
import io.dxtransform.plugin.TransformerOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTest {
  private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

  private static final String DATAX_PLUGIN =
      """
      package p;
      import com.alibaba.datax.common.element.StringColumn;
      import com.alibaba.datax.common.element.Record;
      public class Tag extends com.alibaba.datax.transformer.Transformer {
        public Record evaluate(Record record, Object... paras) {
          org.slf4j.Logger.class.getName();
          boolean own = Thread.currentThread().getContextClassLoader() == getClass().getClassLoader();
          String text = com.alibaba.fastjson2.JSON.toJSONString(paras) + own + "%s";
          record.setColumn((Integer) paras[0], new StringColumn(text));
          return record;
        }
      }
      """;

  @TempDir Path folder;

  /** Appends its configured tag to the name, and reports its life. */
  public static class Tagger implements RecordTransformer {
    private Object tag;

    @Override
    public void init(Map<String, Object> configuration) {
      tag = Objects.requireNonNull(configuration.get("tag"), "no tag");
      EVENTS.add("init " + tag);
    }

    @Override
    public Record transform(Record record) {
      record.setColumn("name", new StringColumn(record.getColumn("name").asString() + tag));
      return record;
    }

    @Override
    public void destroy() {
      EVENTS.add("destroy " + tag);
    }
  }

  /** Runs before the other steps. */
  @TransformerOrder(-1)
  public static class Early extends Tagger {}

  @BeforeEach
  void forgetEvents() {
    EVENTS.clear();
  }

  private static String tagger(Class<?> type, String tag) {
    return step(type.getName(), "`tag`: " + tag);
  }

  private Bench bench(String... steps) throws Exception {
    return new Bench(folder, CUSTOMERS, steps(steps));
  }

  @Test
  void theOrderAnnotationSortsTheChainStably() throws Exception {
    try (Bench bench =
        bench(
            tagger(Tagger.class, "1"),
            tagger(Early.class, "[2, `${user}`]"),
            tagger(Tagger.class, "3"))) {
      assertThat(bench.row(customer("name", ""))).containsEntry("name", "[2, bi]13");
    }
  }

  @Test
  void eachOpenRunHasItsOwnInstanceAndAllAreDestroyed() throws Exception {
    Run late;
    try (Bench bench = bench(tagger(Tagger.class, "1"))) {
      bench.row(customer());
      late = bench.start(bench.program(), bench.accounting.begin(), customer());
      assertThat(EVENTS).containsExactly("init 1");
      bench.row(customer());
    }
    assertThat(EVENTS).containsExactly("init 1", "init 1", "destroy 1");
    late.close();
    late.close();
    assertThat(EVENTS).containsExactly("init 1", "init 1", "destroy 1", "destroy 1");
  }

  @Test
  void sharedInstancesAreDestroyedWithTheLastConnection() throws Exception {
    try (Bench first = bench(tagger(Tagger.class, "1"))) {
      try (Bench second = bench(tagger(Tagger.class, "1"))) {
        assertThat(second.rules).isSameAs(first.rules);
      }
      assertThat(first.row(customer("name", ""))).containsEntry("name", "1");
      assertThat(EVENTS).containsExactly("init 1");
    }
    assertThat(EVENTS).containsExactly("init 1", "destroy 1");
  }

  @Test
  void aPluginRunsOnEachMatchUnderThatColumnsName() throws Exception {
    Jars.buildExample(folder);
    try (Bench bench = bench(step("PhoneMask", "`column`: [`*one`, `name`], `keep`: 2"))) {
      assertThat(bench.row(customer("name", "12345678")))
          .containsEntry("name", "******78")
          .containsEntry("phone", "*********78");
    }
  }

  @Test
  void aFailingInitFailsTheConnectAndDestroysTheOthers() {
    assertThatThrownBy(() -> bench(tagger(Tagger.class, "1"), tagger(Tagger.class, "null")))
        .isInstanceOf(SQLException.class)
        .hasMessageContainingAll("transformer[1]", "no tag");
    assertThat(EVENTS).containsExactly("init 1", "destroy 1");
  }

  @Test
  void dataxPluginsHaveLoadersOfTheirOwnAndAReplacedJarIsSeen() throws Exception {
    Jars.buildForDatax(folder.resolve("local_storage/transformer/a"), DATAX_PLUGIN.formatted("A"));
    Path other = folder.resolve("datax/local_storage/transformer/b");
    String[] steps = {step("a", "`columnIndex`: 1, `paras`: [5]"), step("b", "`column`: `email`")};
    System.setProperty("datax.home", folder.resolve("datax").toString());
    try {
      for (String version : List.of("B", "B, a second time")) {
        Jars.buildForDatax(other, DATAX_PLUGIN.formatted(version));
        try (Bench bench = bench(steps)) {
          assertThat(bench.row(customer()))
              .containsEntry("name", "[1,\"5\"]trueA")
              .containsEntry("email", "[3]true" + version);
        }
      }
    } finally {
      System.clearProperty("datax.home");
    }
  }

  @Test
  void aBrokenDataxPluginFailsTheConnectWithTheCause() throws Exception {
    Path plugin = Files.createDirectories(folder.resolve("local_storage/transformer/mine"));
    assertFails("mien", "nearest valid name is \"mine\"");
    assertFails("mine", "transformer.json does not exist");
    Files.writeString(plugin.resolve("transformer.json"), "{\"class\": \"p.Gone\"}");
    assertFails("mine", "holds the class p.Gone");
    Files.writeString(plugin.resolve("half.jar"), "PK");
    assertFails("mine", "half.jar is not a readable jar");
    Files.move(plugin, plugin.resolveSibling("dx_mine"));
    assertFails("dx_mine", "reserved");
    assertFails("java.lang.String", "is no RecordTransformer");
  }

  @Test
  void aServiceIsSuggestedAndABrokenOneReported() throws Exception {
    Jars.buildExample(folder);
    assertFails("PhoneMasks", "nearest valid name is \"PhoneMask\"");
    assertFails("example.PhoneMask", "needs a \"column\"");
    Jars.build(
        folder.resolve("plugin/transformer/z.jar"),
        "package p; public class Z {}",
        Map.of(Jars.SERVICES, "p.Absent"));
    assertFails("PhoneMask", "p.Absent");
  }

  private void assertFails(String name, String cause) {
    assertThatThrownBy(() -> bench(step(name, "")))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(cause);
  }
}
