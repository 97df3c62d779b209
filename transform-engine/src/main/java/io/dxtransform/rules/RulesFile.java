package io.dxtransform.rules;

import io.dxtransform.error.SqlState;
import io.dxtransform.rules.expression.Templates;
import io.dxtransform.rules.expression.Variables;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.JsonTreeReader;
import io.dxtransform.rules.json.JsonValue;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.TextFile;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.Unloadable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rules file or DataX job, parsed once for all the connections that find the same content. */
public final class RulesFile {
  private static final int MAX_CACHED = 64;

  /** The most recently used come last. */
  private static final Map<String, RulesFile> CACHE = new LinkedHashMap<>(16, 0.75f, true);

  private final RulesLocation location;
  private final ClassLoader host;
  private final String content;
  private final JsonValue json;
  private final Map<String, Map.Entry<Object, Object>> scripts = new ConcurrentHashMap<>();

  private RulesFile(RulesLocation location, ClassLoader host, String content) {
    this.host = host;
    this.location = location;
    this.content = content;
    json = JsonTreeReader.parse(location.name(), content);
  }

  /**
   * Reads the file.
   *
   * @param location a path, or {@code classpath:} and a name, which is looked up in the thread's
   *     context loader and then in the host
   */
  public static RulesFile open(String location, ClassLoader host) throws SQLException {
    RulesLocation found = RulesLocation.of(location, host);
    try {
      String content = found.read();
      synchronized (CACHE) {
        RulesFile file = CACHE.get(found.name());
        if (file == null || !file.content.equals(content)) {
          file = new RulesFile(found, host, content);
          unload(CACHE.put(found.name(), file));
        }
        if (CACHE.size() > MAX_CACHED) {
          unload(CACHE.remove(CACHE.keySet().iterator().next()));
        }
        return file;
      }
    } catch (IOException e) {
      throw SqlState.CANNOT_CONNECT.error(
          "The rules file " + found.name() + " " + TextFile.explain(e) + ".");
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  private static void unload(@Nullable RulesFile file) {
    if (file != null) {
      file.scripts.values().forEach(RulesFile::unloadScript);
    }
  }

  private static void unloadScript(Map.@Nullable Entry<Object, Object> script) {
    if (script != null && script.getValue() instanceof Unloadable) {
      ((Unloadable) script.getValue()).unload();
    }
  }

  /** The file's sources, or a job's one connection. Nothing else in the file is evaluated. */
  public List<SourceRule> sources(Map<String, String> vars, @Nullable String user)
      throws SQLException {
    try {
      RulesNode root = root(templates(vars, user));
      if (Rules.isJob(root)) {
        return new DataxJob(root).sources();
      }
      List<SourceRule> sources = new ArrayList<>();
      for (RulesNode entry : SourceRule.entries(Rules.checked(root))) {
        sources.add(SourceRule.of(entry));
      }
      return sources;
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  /** Evaluates and checks the rules for a connection with these {@code var.NAME} options. */
  public Rules resolve(Map<String, String> vars, String user) throws SQLException {
    try {
      Templates templates = templates(vars, user);
      return new Rules(location, root(templates), new FileContext(templates));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  private Templates templates(Map<String, String> vars, @Nullable String user) {
    boolean job = Rules.isJob(root((text, place) -> text));
    return new Templates(new Variables(vars, user), job);
  }

  private RulesNode root(RulesNode.Expander expander) {
    return new RulesNode(location.name(), json, expander);
  }

  private final class FileContext implements StepContext {
    private final Templates templates;

    FileContext(Templates templates) {
      this.templates = templates;
    }

    @Override
    public String read(RulesNode name) {
      return location.read(name);
    }

    @Override
    public @Nullable Path folder() {
      return location.folder();
    }

    @Override
    public ClassLoader host() {
      return host;
    }

    @Override
    public Templates templates() {
      return templates;
    }

    @Override
    public <T> T shared(RulesNode place, Object input, Class<T> type, Supplier<T> maker) {
      synchronized (scripts) {
        Map.Entry<Object, Object> entry = scripts.get(place.path());
        if (entry == null || !entry.getKey().equals(input)) {
          entry = new AbstractMap.SimpleImmutableEntry<>(input, maker.get());
          unloadScript(scripts.put(place.path(), entry));
        }
        return type.cast(entry.getValue());
      }
    }
  }
}
