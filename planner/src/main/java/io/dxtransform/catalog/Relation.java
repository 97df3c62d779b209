package io.dxtransform.catalog;

import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Anything that a FROM clause can name. A catalog fills it in, and nobody changes it later. */
public final class Relation {
  /** How a relation's rows relate to those of others. */
  public enum Nature {
    /** Its rows are its own. */
    TABLE,
    /** A harmless part of the database's own catalog. */
    SYSTEM,
    /** Its rows come from its definition, which can stand in its place. */
    VIEW,
    /** It stores what its definition once returned. */
    SNAPSHOT,
    /** A view whose definition is not to be had. */
    OPAQUE_VIEW,
    /** Nobody can tell whose rows it shows. */
    OPAQUE
  }

  /** The position in {@link #collations} of the one that a new text column would get. */
  public static final int ANY_OTHER_FIELD = -1;

  private final Map<Integer, String> collations = new HashMap<>();
  private final Map<Integer, String> generated = new TreeMap<>();
  private final BitSet virtual = new BitSet();
  private final BitSet invisible = new BitSet();
  private final List<Name> ancestors = new ArrayList<>();
  private final List<Name> kin = new ArrayList<>();
  private final List<String> policies = new ArrayList<>();
  private final Set<Name> columnTypes = new LinkedHashSet<>();
  private Table table;
  private Nature nature = Nature.TABLE;
  private String detail = "";
  private boolean system;
  private boolean barrier;
  private boolean runsAsReader;
  private boolean rowSecurity;

  public Relation(Table table) {
    this.table = table;
  }

  /** A system relation is harmless if it is on the dialect's allow-list. */
  public Relation asSystem(boolean listed) {
    system = true;
    return listed
        ? is(Nature.SYSTEM, "")
        : is(Nature.OPAQUE, "a system table that is not known to be harmless");
  }

  /** The same view, whose columns have the given types. */
  public Relation withFields(List<Field> fields) {
    Relation copy =
        new Relation(new Table(table.schema(), table.name(), fields, table.primaryKey()));
    copy.collations.putAll(collations);
    return copy.is(nature, detail).secured(barrier, runsAsReader, rowSecurity);
  }

  /** Says that the table has columns which the catalog does not show this login. */
  public void hasUnseenColumns() {
    table = table.partial();
  }

  /** Whether it is the database's own, so that no key of the rules means it. */
  public boolean isSystem() {
    return system;
  }

  public Table table() {
    return table;
  }

  public Name name() {
    return new Name(table.schema(), table.name());
  }

  public Nature nature() {
    return nature;
  }

  /** The query of a view or snapshot, or what an opaque relation is, as in "a foreign table". */
  public String detail() {
    return detail;
  }

  public Relation is(Nature nature, String detail) {
    this.nature = nature;
    this.detail = detail;
    return this;
  }

  /** The collations of text fields, by position, where they need saying. */
  public Map<Integer, String> collations() {
    return collations;
  }

  /** The expressions of generated fields, by position; empty where one cannot be read. */
  public Map<Integer, String> generated() {
    return generated;
  }

  /** The generated fields that the source computes as it reads a row. */
  public BitSet virtual() {
    return virtual;
  }

  /** The fields that {@code *} leaves out. They come after the table's others. */
  public BitSet invisible() {
    return invisible;
  }

  /** The tables that it is a partition of or inherits from, the furthest first. */
  public List<Name> ancestors() {
    return ancestors;
  }

  /** The tables whose rows it includes, and all that those inherit from. */
  public List<Name> kin() {
    return kin;
  }

  /** The conditions of the row security policies that apply to this user. */
  public List<String> policies() {
    return policies;
  }

  /** The types of its columns that users defined, and whose code a query on them could run. */
  public Set<Name> columnTypes() {
    return columnTypes;
  }

  /** Whether a view's own conditions must run before any of the reader's. */
  public boolean barrier() {
    return barrier;
  }

  /** Whether a view reads its tables with the reader's rights and not its owner's. */
  public boolean runsAsReader() {
    return runsAsReader;
  }

  public boolean rowSecurity() {
    return rowSecurity;
  }

  public Relation secured(boolean barrier, boolean runsAsReader, boolean rowSecurity) {
    this.barrier = barrier;
    this.runsAsReader = runsAsReader;
    this.rowSecurity = rowSecurity;
    return this;
  }

  /** All that is known of it, as a version for a source that has none of its own. */
  public String fingerprint() {
    StringJoiner all = new StringJoiner("\0");
    for (Field field : table.fields()) {
      all.add(field.name()).add(field.type().sourceName() + " " + field.nullable());
    }
    Stream.of(
            name(),
            table.primaryKey(),
            collations,
            generated,
            virtual,
            invisible,
            nature,
            detail,
            runsAsReader)
        .forEach(part -> all.add(part.toString()));
    return all.toString();
  }
}
