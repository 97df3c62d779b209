package io.dxtransform.catalog;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a source says of its relations and routines at this moment, whatever snapshot the user's
 * transaction has. It caches nothing that can change.
 */
public interface Catalog {
  /** The tables and views outside the database's own schemas. */
  List<Name> names() throws SQLException;

  /** What a name of one to three parts means to the session. */
  Versioned<Optional<Relation>> find(List<String> parts) throws SQLException;

  /** Describes relations that {@link #names} listed, and skips those dropped since. */
  default List<Relation> describe(List<Name> names) throws SQLException {
    List<Relation> found = new ArrayList<>();
    for (Name name : names) {
      find(name.parts()).value().ifPresent(found::add);
    }
    return found;
  }

  /**
   * The names of the columns of relations that {@link #names} listed, each with one that has it.
   */
  default Map<String, Name> columnNames(List<Name> names) throws SQLException {
    Map<String, Name> columns = new HashMap<>();
    for (Relation relation : describe(names)) {
      relation
          .table()
          .fields()
          .forEach(field -> columns.putIfAbsent(field.name(), relation.name()));
    }
    return columns;
  }

  /** What each reference can mean, apart from harmless built-ins. */
  Map<Reference, Versioned<List<Routine>>> routines(Set<Reference> references) throws SQLException;

  /** The present version of each answer of {@link #find} and {@link #routines}, by its question. */
  default Map<Object, String> versions(Set<List<String>> names, Set<Reference> references)
      throws SQLException {
    Map<Object, String> versions = new HashMap<>();
    for (List<String> name : names) {
      versions.put(name, find(name).version());
    }
    routines(references).forEach((reference, found) -> versions.put(reference, found.version()));
    return versions;
  }

  /** The views among {@link #names}. Like the next two, it serves a dialect's column listings. */
  default List<Name> views() throws SQLException {
    return Collections.emptyList();
  }

  /** The partitions and other tables that inherit from a table. */
  default List<Name> inheritors() throws SQLException {
    return Collections.emptyList();
  }

  /** For each of many relations, text that changes whenever its columns or its definition do. */
  default Map<Name, String> columnVersions(List<Name> names) throws SQLException {
    Map<Object, String> found =
        versions(
            names.stream().map(Name::parts).collect(Collectors.toSet()), Collections.emptySet());
    Map<Name, String> versions = new HashMap<>();
    names.forEach(name -> versions.put(name, found.getOrDefault(name.parts(), Versioned.ABSENT)));
    return versions;
  }

  /** The functions that users defined. */
  List<Name> functions() throws SQLException;

  /** Whether the user may select from a relation. */
  boolean mayRead(Name name) throws SQLException;

  /** Whether the catalog shows this login all of a relation's columns. */
  default boolean showsAllColumns(Name name) throws SQLException {
    return true;
  }

  /** Whether a write to the table runs a trigger or rule, or might for all that the login sees. */
  boolean mayRunTriggers(Name name) throws SQLException;

  /** The defaults, checks and other expressions that a write to the table computes. */
  default List<String> writeExpressions(Name name) throws SQLException {
    return Collections.emptyList();
  }

  /** The tables that a write to this one consults or changes, or might. */
  List<ForeignKey> foreignKeys(Name name) throws SQLException;

  /** Runs a query for no rows in the session, so that the source raises its error if it has one. */
  void tryQuery(String sql) throws SQLException;

  /** What SHOW CREATE TABLE gives. It is asked only of a source that has that statement. */
  default String tableDefinition(Name name) throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** The labels of a query's columns. It is asked only of a source that prints them itself. */
  default List<String> labels(String sql) throws SQLException {
    throw new UnsupportedOperationException();
  }
}
