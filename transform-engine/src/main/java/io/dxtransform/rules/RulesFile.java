package io.dxtransform.rules;

import io.dxtransform.error.SqlState;
import io.dxtransform.rules.expression.Templates;
import io.dxtransform.rules.expression.Variables;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.JsonTreeReader;
import io.dxtransform.rules.json.JsonValue;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.TextFile;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rules file or DataX job, parsed once for all the connections that find the same content. */
public final class RulesFile {
  /** The bound on cached files, and on the resolved rules of each. */
  private static final int MAX_CACHED = 64;

  /** The most recently used come last. */
  private static final Map<String, RulesFile> CACHE = new LinkedHashMap<>(16, 0.75f, true);

  private final RulesLocation location;
  private final ClassLoader host;
  private final String content;
  private final JsonValue json;
  private final ScriptCache scripts = new ScriptCache();

  /** The most recently used come first. */
  private final Deque<Rules> resolved = new ArrayDeque<>();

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

  /** Rules that are in no file, for a trial. They are not cached. */
  public static RulesFile of(String name, String content) throws SQLException {
    ClassLoader host = RulesFile.class.getClassLoader();
    return new RulesFile(RulesLocation.of(name, host), host, content);
  }

  private static void unload(@Nullable RulesFile file) {
    if (file != null) {
      file.scripts.unloadAll();
    }
  }

  /**
   * The file's sources, or a job's one connection. No step is evaluated, and no role's variable is
   * known yet, since the roles follow from the source's login.
   */
  public List<SourceRule> sources(Map<String, String> vars, @Nullable String user)
      throws SQLException {
    try {
      RulesNode root = root(templates(vars, user, roles(user), Collections.emptyMap()));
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

  /** The names of all roles, in file order. */
  public List<String> roleNames() throws SQLException {
    try {
      return roles("").names();
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  /**
   * Evaluates and checks the rules for a login with these {@code var.NAME} options. Connections
   * with the same roles, and the same values of the variables that their steps use, get the same
   * object.
   */
  public Rules resolve(Map<String, String> vars, String user) throws SQLException {
    return resolve(vars, user, Collections.emptyList());
  }

  /** The same for a user who is in these LDAP groups. */
  public Rules resolve(Map<String, String> vars, String user, Collection<String> groups)
      throws SQLException {
    try {
      // PostgreSQL and MySQL take ann and Ann for two users.
      return shared(vars, user, roles(user).of(user::equals, groups));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  /** The same for a source that takes ann and ANN for one user. */
  public Rules resolveIgnoringCase(Map<String, String> vars, String user) throws SQLException {
    try {
      return shared(vars, user, roles(user).of(user::equalsIgnoreCase, Collections.emptyList()));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  /**
   * The rules of someone with exactly these roles, for the rules' author to try. No URL may lead
   * here. The variable {@code user} is the roles' first member, or the login if they have none.
   */
  public Rules resolveAs(Map<String, String> vars, String login, Collection<String> roleNames)
      throws SQLException {
    try {
      Roles all = roles(login);
      return shared(vars, all.firstMember(roleNames).orElse(login), all.named(roleNames));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  /**
   * Rules that nobody runs under, for finding faults in the file: no step is lifted, and each
   * variable has its value from the first role that sets it.
   */
  public synchronized Rules resolveEveryStep(Map<String, String> vars, String user)
      throws SQLException {
    try {
      Roles all = roles(user);
      Map<String, Object> values = new HashMap<>();
      all.names()
          .forEach(
              role -> all.variables(Collections.singletonList(role)).forEach(values::putIfAbsent));
      Templates templates = templates(vars, user, all, values);
      return new Rules(
          root(templates),
          new Resolution(location, host, scripts, templates, all, Collections.emptyList()));
    } catch (ConfigException e) {
      throw e.toSqlException();
    }
  }

  private synchronized Rules shared(Map<String, String> vars, String user, List<String> own) {
    Roles all = roles(user);
    Templates templates = templates(vars, user, all, all.variables(own));
    Resolution wanted = new Resolution(location, host, scripts, templates, all, own);
    Rules rules = null;
    for (Iterator<Rules> cached = resolved.iterator(); cached.hasNext(); ) {
      Rules candidate = cached.next();
      if (wanted.hasSameValuesAs(candidate.resolution)) {
        cached.remove();
        rules = wanted.findsSameFilesAs(candidate.resolution) ? candidate : null;
        break;
      }
    }
    if (rules == null) {
      rules = new Rules(root(templates), wanted);
      templates.freeze();
    }
    resolved.addFirst(rules);
    if (resolved.size() > MAX_CACHED) {
      resolved.removeLast();
    }
    return rules;
  }

  private Roles roles(@Nullable String user) {
    return new Roles(root(new Templates(new Variables(user == null ? "" : user), false)));
  }

  private Templates templates(
      Map<String, String> vars, @Nullable String user, Roles all, Map<String, Object> ofRoles) {
    Variables variables = new Variables(vars, System.getProperties(), user);
    variables.setFromRoles(all.variableNames(), ofRoles);
    return new Templates(variables, Rules.isJob(root((text, place) -> text)));
  }

  private RulesNode root(RulesNode.Expander expander) {
    return new RulesNode(location.name(), json, expander);
  }
}
