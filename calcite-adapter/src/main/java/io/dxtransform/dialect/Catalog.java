package io.dxtransform.dialect;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a source says of its relations and routines at this moment. It caches nothing. */
public interface Catalog {
  /** The tables and views outside the database's own schemas. */
  List<Name> names() throws SQLException;

  /** What a name of one to three parts means to the session, or null if the catalog lacks it. */
  @Nullable Relation find(List<String> parts) throws SQLException;

  /** Describes relations that {@link #names} listed, and skips those dropped since. */
  default List<Relation> describe(List<Name> names) throws SQLException {
    List<Relation> found = new ArrayList<>();
    for (Name name : names) {
      Relation relation = find(name.parts());
      if (relation != null) {
        found.add(relation);
      }
    }
    return found;
  }

  /** The untrusted routines of these names, or all that users defined if the names are null. */
  List<Routine> untrusted(@Nullable Set<String> names) throws SQLException;

  /** Whether the user may select from a relation. */
  boolean mayRead(Name name) throws SQLException;

  /** Whether a write to the table runs users' code, such as a trigger. */
  boolean runsCodeOnWrite(Name name) throws SQLException;

  /** The tables that a write to this one can change as well. */
  List<Name> cascades(Name name) throws SQLException;
}
