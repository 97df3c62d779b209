import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes the self-contained jar: the entry points at its root, and all else in the folder that
 * BundleLoader reads. Maven's own plugins can merge service files or move entries into a folder,
 * but not both.
 *
 * <p>Arguments: the jar to write, the version, the runtime class path, then the files and folders
 * of licence text.
 */
final class Bundle {
  private static final String FOLDER = "DXTRANSFORM-INF/";
  private static final String LICENSES = "META-INF/licenses/";
  private static final String DRIVERS = "META-INF/services/java.sql.Driver";

  private static final Pattern ENTRY_POINT = Pattern.compile("io/dxtransform/[^/]+\\.class");
  private static final Pattern LICENSE =
      Pattern.compile(
          "(?i)(META-INF/)?(licenses/.*|[^/]*(LICEN[CS]E|NOTICE|COPYING)[^/]*)(?<!\\.class)");
  private static final Pattern USELESS =
      Pattern.compile(
          "module-info\\.class|.*\\.(java|proto)|codegen/.*|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|DEPENDENCIES"
              + "|[^/]*\\.(SF|RSA|DSA)|(maven|versions|native-image|proguard|scm)/.*)");

  // Large libraries, of which only SM3 and three files of words are used.
  private static final Pattern UNUSED =
      Pattern.compile(
          "org/bouncycastle/(?!util/|asn1/(x9/)?[^/]+$|crypto/(digests/|params/D[HS])?[^/]+$"
              + "|jcajce/provider/digest/(SM3|BCMessageDigest)).*"
              + "|net/datafaker/.*|(?!en/name\\.|en/address\\.|zh-CN\\.)(en/)?[^/]+\\.yml");

  // What every connect loads is stored, so that start-up inflates little.
  private static final Pattern STORED =
      Pattern.compile("(" + FOLDER + ")?(io/dxtransform|com/alibaba/datax|org/postgresql)/.*");

  private final Map<String, byte[]> entries = new LinkedHashMap<>();

  public static void main(String[] args) throws IOException {
    Bundle bundle = new Bundle(args[1]);
    for (String element : args[2].split(File.pathSeparator)) {
      bundle.addLibrary(Path.of(element));
    }
    for (String licenses : Arrays.asList(args).subList(3, args.length)) {
      for (Path file : filesUnder(Path.of(licenses))) {
        bundle.add(LICENSES + file.getFileName(), Files.readAllBytes(file));
      }
    }
    bundle.write(Path.of(args[0]));
  }

  private Bundle(String version) {
    addText(
        "META-INF/MANIFEST.MF",
        """
        Manifest-Version: 1.0
        Main-Class: io.dxtransform.Main
        Automatic-Module-Name: io.dxtransform
        Implementation-Title: dxtransform
        Implementation-Version: %s
        """
            .formatted(version));
    addText(FOLDER + "bundle.txt", "Only dxtransform's own class loader reads this folder.\n");
    // Not merged: a search for the real driver must load neither ours again nor Calcite's.
    addText(DRIVERS, "io.dxtransform.DxTransformDriver\n");
    addText(FOLDER + DRIVERS, "org.postgresql.Driver\norg.h2.Driver\n");
  }

  private void addLibrary(Path library) throws IOException {
    String name = library.getFileName().toString().replaceFirst("\\.jar$", "");
    if (Files.isDirectory(library)) {
      addTree(name, library);
      return;
    }
    try (FileSystem jar = FileSystems.newFileSystem(library)) {
      addTree(name, jar.getPath("/"));
    }
  }

  private void addTree(String library, Path root) throws IOException {
    for (Path file : filesUnder(root)) {
      String name = root.relativize(file).toString().replace(File.separatorChar, '/');
      if (name.equals(DRIVERS)
          || USELESS.matcher(name).matches()
          || UNUSED.matcher(name).matches()) {
        continue;
      }
      byte[] content = Files.readAllBytes(file);
      if (ENTRY_POINT.matcher(name).matches()) {
        add(name, content);
      } else if (LICENSE.matcher(name).matches()) {
        add(LICENSES + library + "/" + name.replaceFirst("^META-INF/(licenses/)?", ""), content);
      } else if (name.startsWith("META-INF/services/")) {
        entries.merge(FOLDER + name, content, Bundle::joinLines);
      } else {
        add(FOLDER + name, content);
      }
    }
  }

  private void addText(String name, String text) {
    add(name, text.getBytes(UTF_8));
  }

  private void add(String name, byte[] content) {
    byte[] earlier = entries.putIfAbsent(name, content);
    if (earlier != null && !Arrays.equals(earlier, content)) {
      throw new IllegalStateException("Two libraries differ about " + name);
    }
  }

  /** Replaces the jar in one move, since a running JVM may still be reading the old one. */
  private void write(Path jar) throws IOException {
    Path draft = jar.resolveSibling(jar.getFileName() + ".part");
    try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
      for (var entry : entries.entrySet()) {
        out.putNextEntry(describe(entry.getKey(), entry.getValue()));
        out.write(entry.getValue());
      }
    }
    Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
  }

  private static ZipEntry describe(String name, byte[] content) {
    ZipEntry entry = new ZipEntry(name);
    // A fixed time makes the same source give the same jar.
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    if (STORED.matcher(name).matches()) {
      CRC32 crc = new CRC32();
      crc.update(content);
      entry.setMethod(ZipEntry.STORED);
      entry.setSize(content.length);
      entry.setCrc(crc.getValue());
    }
    return entry;
  }

  private static byte[] joinLines(byte[] first, byte[] second) {
    return (new String(first, UTF_8) + "\n" + new String(second, UTF_8)).getBytes(UTF_8);
  }

  private static List<Path> filesUnder(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
