package io.dxtransform.protection;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Routine;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one session has learned from the catalog. Nothing here is trusted by itself: each look-up is
 * noted in the current {@link Dependencies}, which are checked before a result or refusal leaves.
 */
public final class CatalogCache {
  /** Past this many answers the cache starts anew, so that ever new names cannot fill the heap. */
  private static final int MOST_ANSWERS = 20_000;

  private static final long LONG_AGO = Duration.ofDays(365).toNanos();

  private final Catalog catalog;
  private final RuleBinder binder;
  private final Map<List<String>, Answer<Optional<SourceTable>>> tables = new HashMap<>();
  private final Map<Reference, Answer<List<Routine>>> routines = new HashMap<>();
  private Dependencies current = new Dependencies();
  private long generation;

  CatalogCache(Catalog catalog, RuleBinder binder) {
    this.catalog = catalog;
    this.binder = binder;
  }

  /** Starts to note look-ups in a new set of dependencies. */
  public synchronized Dependencies track() {
    if (tables.size() + routines.size() > MOST_ANSWERS) {
      clear();
    }
    current = new Dependencies();
    return current;
  }

  /** A number that changes whenever the cache is emptied. */
  public synchronized long generation() {
    return generation;
  }

  public synchronized void clear() {
    tables.clear();
    routines.clear();
    generation++;
  }

  /** Empties the cache if anything in it has changed, and gives the generation. */
  public synchronized long refresh() throws SQLException {
    Dependencies all = track();
    all.names.putAll(tables);
    all.references.putAll(routines);
    all.holdSince(System.nanoTime());
    track();
    return generation;
  }

  /** Whether a table that {@link #find} gave is still what its name means. */
  public synchronized boolean isCurrent(SourceTable table) throws SQLException {
    long start = System.nanoTime();
    Dependencies lookUp = track();
    return Objects.equals(find(table.name().parts()), table) && lookUp.holdSince(start);
  }

  /** Asks the catalog, and makes the current dependencies hold only while the answer stays. */
  public synchronized <T> T watch(SqlSupplier<T> query) throws SQLException {
    long asked = System.nanoTime();
    T value = query.run();
    current.watched.put(query, new Answer<>(value, new Versioned<>(value, ""), asked));
    return value;
  }

  synchronized @Nullable SourceTable find(List<String> parts) throws SQLException {
    Answer<Optional<SourceTable>> answer = tables.get(parts);
    if (answer == null) {
      long asked = System.nanoTime();
      Versioned<Optional<Relation>> found = catalog.find(parts);
      Relation relation = found.value().orElse(null);
      SourceTable table = relation == null ? null : binder.applyForStatement(relation);
      if (table != null && binder.mayProtectNewColumn(table)) {
        found = found.trustedFor(Duration.ZERO);
      }
      answer = new Answer<>(Optional.ofNullable(table), found, asked);
      tables.put(parts, answer);
    }
    current.names.put(parts, answer);
    return answer.value.orElse(null);
  }

  synchronized Map<Reference, List<Routine>> routines(Set<Reference> references)
      throws SQLException {
    Set<Reference> unknown = new HashSet<>(references);
    unknown.removeIf(routines::containsKey);
    if (!unknown.isEmpty()) {
      long asked = System.nanoTime();
      catalog
          .routines(unknown)
          .forEach((key, found) -> routines.put(key, new Answer<>(found.value(), found, asked)));
    }
    Map<Reference, List<Routine>> meanings = new LinkedHashMap<>();
    for (Reference reference : references) {
      Answer<List<Routine>> answer = Objects.requireNonNull(routines.get(reference));
      current.references.put(reference, answer);
      meanings.put(reference, answer.value);
    }
    return meanings;
  }

  private static final class Answer<T> {
    final T value;
    final String version;
    final long trustNanos;

    /** When the catalog last confirmed it, and what a commit probe had said before that. */
    long confirmed;

    String mark = "";

    Answer(T value, Versioned<?> origin, long asked) {
      this.value = value;
      this.version = origin.version();
      this.trustNanos = origin.trustNanos();
      this.confirmed = origin.isConfirmed() ? asked : asked - LONG_AGO;
    }

    void confirm(long asked, String newMark) {
      confirmed = asked;
      mark = newMark.isEmpty() ? mark : newMark;
    }
  }

  /** The answers that one plan or refusal rests on. If any has changed, the cache is emptied. */
  public final class Dependencies {
    private final Map<List<String>, Answer<?>> names = new HashMap<>();
    private final Map<Reference, Answer<?>> references = new HashMap<>();
    private final Map<SqlSupplier<?>, Answer<?>> watched = new HashMap<>(0);
    private final long madeIn = generation;
    private String heldAt = "";

    /** Whether they hold for a statement that started at the given time. */
    public boolean holdSince(long start) throws SQLException {
      return confirm(answer -> start - answer.confirmed > answer.trustNanos, "");
    }

    /** Whether they hold now, however lately they were confirmed. */
    public boolean holdNow() throws SQLException {
      return confirm(answer -> true, "");
    }

    /**
     * Whether they held when a probe gave this mark. That costs no query if nothing has committed.
     */
    public boolean holdAt(String mark) throws SQLException {
      boolean hold =
          (!mark.isEmpty() && mark.equals(heldAt))
              || confirm(answer -> mark.isEmpty() || !mark.equals(answer.mark), mark);
      heldAt = hold ? mark : "";
      return hold;
    }

    private boolean confirm(Predicate<Answer<?>> due, String mark) throws SQLException {
      synchronized (CatalogCache.this) {
        return madeIn == generation
            && (!(any(names, due) || any(references, due)) || ask(due, mark))
            && (!any(watched, due) || askWatched(due, mark));
      }
    }

    private boolean askWatched(Predicate<Answer<?>> due, String mark) throws SQLException {
      for (SqlSupplier<?> query : keys(watched, due)) {
        long asked = System.nanoTime();
        Answer<?> answer = Objects.requireNonNull(watched.get(query));
        if (!Objects.equals(answer.value, query.run())) {
          clear();
          return false;
        }
        answer.confirm(asked, mark);
      }
      return true;
    }

    private boolean any(Map<?, Answer<?>> answers, Predicate<Answer<?>> due) {
      for (Answer<?> answer : answers.values()) {
        if (due.test(answer)) {
          return true;
        }
      }
      return false;
    }

    private boolean ask(Predicate<Answer<?>> due, String mark) throws SQLException {
      long asked = System.nanoTime();
      Map<Object, String> now = catalog.versions(keys(names, due), keys(references, due));
      for (Map.Entry<Object, String> version : now.entrySet()) {
        Answer<?> answer = names.get(version.getKey());
        answer = answer != null ? answer : Objects.requireNonNull(references.get(version.getKey()));
        if (!answer.version.equals(version.getValue())) {
          clear();
          return false;
        }
        answer.confirm(asked, mark);
      }
      return true;
    }

    private <K> Set<K> keys(Map<K, Answer<?>> answers, Predicate<Answer<?>> due) {
      return answers.entrySet().stream()
          .filter(entry -> due.test(entry.getValue()))
          .map(Map.Entry::getKey)
          .collect(Collectors.toSet());
    }
  }
}
