package io.dxtransform.dialect;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One database's SQL, as one session reads it. Other code asks it named questions. */
public abstract class Dialect {
  private final SessionSettings settings;
  private final SessionCommands sessionCommands;
  private final Set<Trait> traits;
  private final Set<String> keywords;

  /** The keywords are those that not every database has, with spaces between them. */
  protected Dialect(
      SessionSettings settings,
      SessionCommands sessionCommands,
      Set<Trait> traits,
      String keywords) {
    this.settings = settings;
    this.sessionCommands = sessionCommands;
    this.traits = traits;
    this.keywords = new HashSet<>(Arrays.asList(keywords.split(" ")));
  }

  public final SessionSettings settings() {
    return settings;
  }

  /** Whether a word such as QUALIFY or STRAIGHT_JOIN is a keyword here, and not a name. */
  public final boolean hasKeyword(String word) {
    return keywords.contains(word);
  }

  /** How steps get a column's value; null if the bare column is the same in every session. */
  public @Nullable StepInput stepInput(FieldType type) {
    return null;
  }

  public final boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public final SessionCommands sessionCommands() {
    return sessionCommands;
  }

  /** Why a name with letters beyond ASCII might mean another to the source, or null. */
  public @Nullable String misreads(String name, boolean quoted) {
    return null;
  }

  /** Null for a source whose SQL we do not know well enough to rewrite. */
  public abstract @Nullable Rewriting rewriting();

  /** How to make a system table list the copy's columns; null if it lists none. */
  public @Nullable ColumnListing columnListing(Name table) {
    return null;
  }

  /**
   * A query to read in the place of a system view whose counters tell of hidden rows. It has the
   * same rows and columns, as they are before anything was counted. Null for any other relation.
   */
  public @Nullable String withoutCounters(Relation view) {
    return null;
  }

  /** The name that an unquoted word stands for. */
  public String fold(String word) {
    return word;
  }

  /** Equal for two names exactly if they mean the same column. */
  public String columnKey(String name) {
    return name;
  }

  /** Whether a name is one of the columns that tables have without declaring them. */
  public abstract boolean isSystemColumn(String name);

  public String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public final String quote(Name name) {
    return (name.schema().isEmpty() ? "" : quote(name.schema()) + ".") + quote(name.name());
  }

  /** What metadata calls a type that a step gave. */
  public String typeName(FieldType type) {
    return JDBCType.valueOf(type.jdbcType()).getName();
  }

  /** The JDBC type that the real driver would report for a column of a type that a step gave. */
  public int jdbcType(FieldType type) {
    return type.jdbcType();
  }

  /**
   * Whether {@code LIKE 'ab%'} finds all text that starts with ab, under a column's collation or,
   * for null, the default one. Some collations refuse LIKE, or take two letters for one.
   */
  public boolean findsPrefixes(@Nullable String collation) {
    return false;
  }

  /** Whether the character set of a column with this collation surely has the text's characters. */
  public boolean canHold(String text, @Nullable String collation) {
    Rewriting rewriting = rewriting();
    try {
      return rewriting != null && !rewriting.words().text(text).isEmpty();
    } catch (NoSqlForm e) {
      return false;
    }
  }

  /** Whether text can hold the character U+0000. */
  public boolean textHoldsNul() {
    return true;
  }
}
