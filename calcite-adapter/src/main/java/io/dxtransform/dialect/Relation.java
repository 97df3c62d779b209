package io.dxtransform.dialect;

import io.dxtransform.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    /** Nobody can tell whose rows it shows. */
    OPAQUE
  }

  /** The position in {@link #collations} of the one that a new text column would get. */
  public static final int ANY_OTHER_FIELD = -1;

  private final Table table;
  private final Map<Integer, String> collations = new HashMap<>();
  private final List<Name> ancestors = new ArrayList<>();
  private final List<Name> kin = new ArrayList<>();
  private final List<String> policies = new ArrayList<>();
  private Nature nature = Nature.TABLE;
  private String detail = "";
  private boolean barrier;
  private boolean runsAsReader;
  private boolean rowSecurity;

  public Relation(Table table) {
    this.table = table;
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
}
