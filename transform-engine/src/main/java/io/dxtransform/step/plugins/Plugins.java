package io.dxtransform.step.plugins;

import io.dxtransform.plugin.RecordTransformer;
import io.dxtransform.rules.json.JsonTreeReader;
import io.dxtransform.rules.json.JsonValue;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.rules.json.TextFile;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.usercode.ContextLoader;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the plugin that a step names, beside the rules file or under {@code datax.home}. */
public final class Plugins {
  private static final String DATAX_FOLDER = "local_storage/transformer";
  private static final String JAR_FOLDER = "plugin/transformer";
  private static final int ANY_DEPTH = Integer.MAX_VALUE;

  private final RulesNode place;
  private final String name;
  private final List<Path> homes = new ArrayList<>();

  /** The names that a mistyped one may have been meant as. */
  private final List<String> known;

  private Plugins(RulesNode place, @Nullable Path rulesFolder, List<String> builtIn) {
    this.place = place;
    name = place.text();
    known = new ArrayList<>(builtIn);
    if (rulesFolder != null) {
      homes.add(rulesFolder);
    }
    String dataxHome = System.getProperty("datax.home", "");
    if (!dataxHome.isEmpty()) {
      homes.add(Paths.get(dataxHome));
    }
  }

  /** The step of a name that is none of the built-in ones. */
  public static StepDefinition define(
      RulesNode name, RulesNode parameter, StepContext context, List<String> builtIn) {
    Class<?> type = context.external(now -> new Plugins(name, now.folder(), builtIn).load());
    return PluginStep.define(name, type, parameter);
  }

  private Class<?> load() {
    try {
      return find();
    } catch (LinkageError | ServiceConfigurationError e) {
      throw place.error("the plugin cannot be loaded: " + PluginStep.describe(e));
    }
  }

  private Class<?> find() {
    Path folder = dataxFolder();
    if (name.startsWith("dx_")) {
      throw folder == null
          ? place.unknown("step", name, known)
          : place.error("names that start with dx_ are reserved; rename " + folder);
    }
    if (folder != null) {
      return dataxClass(folder);
    }
    ClassLoader loader = PluginLoaders.of(folders(JAR_FOLDER), ANY_DEPTH, place);
    Class<?> type = load(name, loader);
    type = type == null ? ContextLoader.with(loader, () -> service(loader)) : type;
    if (type == null) {
      throw place.error(
          String.format(
              "unknown step \"%s\": it is not built in, nor in %s or %s under %s%s",
              name, DATAX_FOLDER, JAR_FOLDER, homes, Suggestions.suggest(name, known)));
    }
    return type;
  }

  private List<Path> folders(String relative) {
    return homes.stream()
        .map(home -> home.resolve(relative))
        .filter(Files::isDirectory)
        .collect(Collectors.toList());
  }

  private @Nullable Path dataxFolder() {
    for (Path parent : folders(DATAX_FOLDER)) {
      try (DirectoryStream<Path> plugins = Files.newDirectoryStream(parent, Files::isDirectory)) {
        for (Path plugin : plugins) {
          if (plugin.getFileName().toString().equals(name)) {
            return plugin;
          }
          known.add(plugin.getFileName().toString());
        }
      } catch (IOException e) {
        throw place.error(parent + " " + TextFile.explain(e));
      }
    }
    return null;
  }

  private Class<?> dataxClass(Path folder) {
    Path file = folder.resolve("transformer.json");
    RulesNode className;
    try {
      JsonValue json = JsonTreeReader.parse(file.toString(), TextFile.read(file));
      className = new RulesNode(file.toString(), json, (text, node) -> text).get("class");
    } catch (IOException e) {
      throw place.error(file + " " + TextFile.explain(e));
    }
    Class<?> type =
        load(
            className.text(),
            PluginLoaders.of(Collections.singletonList(folder), ANY_DEPTH, place));
    if (type == null) {
      throw className.error("no jar in " + folder + " holds the class " + className.text());
    }
    return type;
  }

  private static @Nullable Class<?> load(String className, ClassLoader loader) {
    try {
      return Class.forName(className, false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  private @Nullable Class<?> service(ClassLoader loader) {
    Class<?> found = null;
    for (RecordTransformer plugin : ServiceLoader.load(RecordTransformer.class, loader)) {
      Collections.addAll(known, plugin.name(), plugin.getClass().getName());
      if (name.equals(plugin.name())) {
        if (found != null) {
          throw place.error(
              String.format(
                  "both %s and %s are named \"%s\"; name one by its class",
                  found.getName(), plugin.getClass().getName(), name));
        }
        found = plugin.getClass();
      }
    }
    return found;
  }
}
