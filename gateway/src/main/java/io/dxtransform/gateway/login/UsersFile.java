package io.dxtransform.gateway.login;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.JsonTreeReader;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.TextFile;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and edits the file of users. An edit replaces it in one move, under a lock. */
public final class UsersFile {
  private static final int VERSION = 1;

  /** PostgreSQL's clients cut a longer name short. */
  private static final int LONGEST_NAME = 63;

  private final Path path;

  public UsersFile(Path path) {
    this.path = path;
  }

  /** Why this cannot be a user's name; null if it can. */
  public static @Nullable String faultOf(String name) {
    if (name.isEmpty() || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      return "A user's name has 1 to " + LONGEST_NAME + " bytes.";
    }
    return name.matches("\\P{C}*") ? null : "A user's name has no control characters.";
  }

  public Users read() throws IOException {
    String text;
    try {
      text = TextFile.read(path);
    } catch (IOException e) {
      throw new IOException("The users file " + path + " " + TextFile.explain(e) + ".", e);
    } catch (ConfigException e) {
      throw new IOException(e.getMessage(), e);
    }
    try {
      String name = path.toString();
      return parse(
          new RulesNode(name, JsonTreeReader.parse(name, text), (literal, place) -> literal));
    } catch (ConfigException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Users parse(RulesNode root) {
    if (root.get("version").whole(1, Integer.MAX_VALUE) != VERSION) {
      throw root.get("version").error("a newer dxtransform wrote this file");
    }
    root.only("version", "secret", "users");
    SortedMap<String, Verifier> verifiers = new TreeMap<>();
    for (RulesNode user : root.get("users").members()) {
      RulesNode text = user.only("verifier").get("verifier");
      Verifier verifier = Verifier.parse(text.text());
      if (verifier == null) {
        throw text.error("this is no SCRAM-SHA-256 verifier; \"dxtransform user add\" writes them");
      }
      verifiers.put(user.key(), verifier);
    }
    return new Users(root.get("secret").nonEmptyText(), verifiers);
  }

  /** Adds a user, or changes the password of one. Returns whether the user is new. */
  public boolean add(String name, String password) throws IOException {
    Verifier verifier = Verifier.of(password);
    return edit(true, users -> users.put(name, verifier) == null);
  }

  /** Returns whether there was such a user. */
  public boolean remove(String name) throws IOException {
    return edit(false, users -> users.remove(name) != null);
  }

  private boolean edit(boolean mayCreate, Predicate<Map<String, Verifier>> change)
      throws IOException {
    if (!mayCreate) {
      read();
    }
    Path file = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    // The file itself cannot carry the lock, since it is replaced. A lock is the whole JVM's.
    Path lock = file.resolveSibling(file.getFileName() + ".lock");
    synchronized (UsersFile.class) {
      try (FileChannel channel =
              FileChannel.open(
                  lock,
                  Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                  ownerOnly(lock));
          FileLock unused = channel.lock()) {
        Users before = Files.exists(file) ? read() : Users.none();
        SortedMap<String, Verifier> verifiers = new TreeMap<>(before.verifiers);
        boolean result = change.test(verifiers);
        if (!verifiers.equals(before.verifiers)) {
          replace(file, json(new Users(before.secret, verifiers)));
        }
        return result;
      } catch (FileSystemException e) {
        throw new IOException("The users file " + path + " cannot be written (" + e + ").", e);
      }
    }
  }

  private static FileAttribute<?>[] ownerOnly(Path file) {
    return isPosix(file)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void replace(Path file, String content) throws IOException {
    Path draft =
        Files.createTempFile(file.getParent(), file.getFileName() + ".", ".part", ownerOnly(file));
    try {
      Files.writeString(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      if (isPosix(file) && Files.exists(file)) {
        // After "sudo dxtransform user add", the gateway's account must still be able to read it.
        PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
        PosixFileAttributeView view =
            Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        view.setOwner(old.owner());
        view.setGroup(old.group());
        view.setPermissions(old.permissions());
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String json(Users users) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      json.writeStringField("secret", users.secret);
      json.writeObjectFieldStart("users");
      for (Map.Entry<String, Verifier> user : users.verifiers.entrySet()) {
        json.writeObjectFieldStart(user.getKey());
        json.writeStringField("verifier", user.getValue().text());
        json.writeEndObject();
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    return text + "\n";
  }
}
