package io.dxtransform.catalog;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a {@link Reference} can mean, other than a harmless built-in: a function, or an
 * operator, cast or type that leads to one. A catalog fills it in, and nobody changes it later.
 */
public final class Routine {
  /** What the guard can learn of it. */
  public enum Form {
    /** Nothing. Its text says what it is, as in "a Java function". */
    OPAQUE,
    /** A call that names nothing which this login can see. */
    MISSING,
    /** A built-in that reads no table, but writes. */
    WRITING,
    /** It has no code of its own to read, but its signature may lead to some. */
    DECLARATION,
    /** Its text is SQL statements. */
    SQL,
    /** Its text is a block of PL/pgSQL. */
    PLPGSQL,
    /** Its text is MySQL's CREATE FUNCTION. */
    STORED_FUNCTION,
    /** A table or view that a word in a routine's body may mean. */
    RELATION
  }

  private final Name name;
  private final Form form;
  private final String text;
  private String signature = "";
  private List<String> operandTypes = Collections.emptyList();
  private @Nullable SQLException error;
  private boolean type;
  private boolean overloadsBuiltIn;

  public Routine(Name name, Form form, String text) {
    this.name = name;
    this.form = form;
    this.text = text;
  }

  /** A built-in that is on no allow-list. */
  public static Routine unlisted(Name name) {
    return new Routine(name, Form.OPAQUE, "a built-in that is not known to be harmless");
  }

  /** The error is the source's for a call of that name, if it gave one. */
  public static Routine missing(Name name, @Nullable SQLException error) {
    Routine missing = new Routine(name, Form.MISSING, "not in the catalog that this login sees");
    missing.error = error;
    return missing;
  }

  /** The source's own error for a call of a missing routine, or null. */
  public @Nullable SQLException error() {
    return error == null
        ? null
        : new SQLException(error.getMessage(), error.getSQLState(), error.getErrorCode());
  }

  public Name name() {
    return name;
  }

  public Form form() {
    return form;
  }

  public String text() {
    return text;
  }

  /**
   * SQL fragments that name the types and functions which it uses: a function's parameters with
   * their defaults, a domain's checks, or the function behind an operator as {@code schema.f()}.
   */
  public String signature() {
    return signature;
  }

  public Routine withSignature(String fragments) {
    signature = fragments;
    return this;
  }

  /** If not empty, it can run only in a statement that has a value of one of these types. */
  public List<String> operandTypes() {
    return operandTypes;
  }

  public Routine onlyFor(List<String> types) {
    operandTypes = types;
    return this;
  }

  public boolean isType() {
    return type;
  }

  public Routine asType() {
    type = true;
    return this;
  }

  /** Whether it puts a user's code behind a built-in's name, or behind an implicit conversion. */
  public boolean overloadsBuiltIn() {
    return overloadsBuiltIn;
  }

  public Routine overloading(boolean builtIn) {
    overloadsBuiltIn = builtIn;
    return this;
  }

  @Override
  public String toString() {
    return name + " " + form + " " + text + " " + signature;
  }
}
