package io.dxtransform.itests.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class JarContentsTest {
  private static final String LICENSES = "META-INF/licenses/";
  private static final int JAVA_8 = 52;

  private static ZipFile jar;
  private static List<String> names;

  @BeforeAll
  static void open() throws IOException {
    jar = new ZipFile(Project.jar().toFile());
    names = jar.stream().map(ZipEntry::getName).toList();
  }

  @AfterAll
  static void close() throws IOException {
    jar.close();
  }

  @Test
  void theHostSeesOnlyTheEntryPoints() {
    assertThat(names)
        .filteredOn(name -> !name.startsWith("DXTRANSFORM-INF/") && !name.startsWith(LICENSES))
        .containsExactlyInAnyOrder(
            "META-INF/MANIFEST.MF",
            "META-INF/services/java.sql.Driver",
            "io/dxtransform/BundleLoader.class",
            "io/dxtransform/DxTransformDataSource.class",
            "io/dxtransform/DxTransformDriver.class",
            "io/dxtransform/Implementation.class",
            "io/dxtransform/Main.class",
            "io/dxtransform/package-info.class");
  }

  @Test
  void itStaysUnder65Megabytes() throws IOException {
    assertThat(Files.size(Project.jar())).isLessThan(65_000_000);
  }

  @Test
  void everyClassButTheGatewaysLoadsOnJava8() throws IOException {
    List<String> newer = new ArrayList<>();
    for (String name : names) {
      if (name.endsWith(".class") && !name.contains("/io/dxtransform/gateway/")) {
        try (InputStream in = jar.getInputStream(jar.getEntry(name))) {
          if (ByteBuffer.wrap(in.readNBytes(8)).getShort(6) > JAVA_8) {
            newer.add(name);
          }
        }
      }
    }
    assertThat(newer).isEmpty();
  }

  @Test
  void everyLibraryComesWithTheTextOfItsLicence() throws IOException {
    List<String> libraries;
    try (InputStream in = jar.getInputStream(jar.getEntry(LICENSES + "THIRD-PARTY.txt"))) {
      libraries = new String(in.readAllBytes(), UTF_8).lines().map(String::strip).toList();
    }
    assertThat(libraries)
        .filteredOn(line -> line.startsWith("("))
        .isNotEmpty()
        .filteredOn(line -> !bringsItsOwnText(line) && !hasSharedText(line))
        .as("libraries that need a text in cli/src/build/licenses")
        .isEmpty();
  }

  private static boolean bringsItsOwnText(String library) {
    Matcher id = Pattern.compile("\\([\\w.-]+:([\\w.-]+):([\\w.-]+) - ").matcher(library);
    assertThat(id.find()).as(library).isTrue();
    String folder = LICENSES + id.group(1) + "-" + id.group(2) + "/";
    return names.stream().anyMatch(name -> name.startsWith(folder));
  }

  private static boolean hasSharedText(String library) {
    Map<String, String> texts =
        Map.of(
            "LICENSE", "^\\([^)]*Apache",
            "BSD-3-Clause.txt", "BSD-3-Clause|Eclipse Distribution License",
            "EPL-2.0.txt", "EPL 2.0",
            "LGPL-2.1.txt", "LGPL-2.1",
            "LGPL-3.txt", "(?i)LGPL|Lesser General Public",
            "MPL-2.0.txt", "MPL 2.0|Mozilla Public License",
            "SLF4J-MIT.txt", "^\\(MIT License\\) SLF4J");
    return texts.entrySet().stream()
        .filter(text -> names.contains(LICENSES + text.getKey()))
        .anyMatch(text -> Pattern.compile(text.getValue()).matcher(library).find());
  }
}
