package io.dxtransform.catalog;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in SQL text through which the database might run code. Immutable. */
public final class Reference {
  /** Any statement can run an implicit cast. */
  public static final Reference IMPLICIT_CASTS = new Reference(Kind.CAST, "", "implicit");

  /** A statement that casts or assigns can run the others too. */
  public static final Reference ALL_CASTS = new Reference(Kind.CAST, "", "any");

  /** What the text does with the name. */
  public enum Kind {
    /** {@code name(...)}, which on PostgreSQL may also be a cast to that type. */
    CALL,
    /** {@code row.name}, which on PostgreSQL also calls a function of one argument. */
    ATTRIBUTE,
    OPERATOR,
    TYPE,
    CAST,
    /** A word in a routine's body, which might be a table's or view's name. */
    RELATION
  }

  private final Kind kind;
  private final Name name;
  private final String spelling;
  private final String home;

  /** The schema is empty if the text gives none. */
  public Reference(Kind kind, String schema, String name) {
    this(kind, new Name(schema, name), "", "");
  }

  private Reference(Kind kind, Name name, String spelling, String home) {
    this.kind = kind;
    this.name = name;
    this.spelling = spelling;
    this.home = home;
  }

  /** Adds a call's text up to its parenthesis. To MySQL, {@code count (} is not {@code count(}. */
  public Reference spelled(String text) {
    return new Reference(kind, name, text, home);
  }

  /** Says that it stands in a view or routine of this schema; empty for the user's own text. */
  public Reference within(String schema) {
    return new Reference(kind, name, spelling, schema);
  }

  public Kind kind() {
    return kind;
  }

  public Name name() {
    return name;
  }

  public String spelling() {
    return spelling;
  }

  public String home() {
    return home;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Reference)) {
      return false;
    }
    Reference that = (Reference) other;
    return kind == that.kind
        && name.equals(that.name)
        && spelling.equals(that.spelling)
        && home.equals(that.home);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, name, spelling, home);
  }
}
