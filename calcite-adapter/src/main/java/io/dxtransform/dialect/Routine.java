package io.dxtransform.dialect;

/** Code in the database that might read a protected table unseen. */
public final class Routine {
  /** How a statement comes to run the code. */
  public enum Use {
    /** By its name and arguments. */
    CALL,
    /** As in {@code row.name}, which also calls a function of one argument. */
    ATTRIBUTE,
    OPERATOR,
    /** By a cast to the type of this name. */
    CAST
  }

  private final Use use;
  private final Name name;
  private final boolean visible;
  private final String nature;

  public Routine(Use use, Name name, boolean visible, String nature) {
    this.use = use;
    this.name = name;
    this.visible = visible;
    this.nature = nature;
  }

  public Use use() {
    return use;
  }

  public Name name() {
    return name;
  }

  /** Whether its name alone finds it. */
  public boolean visible() {
    return visible;
  }

  /** What it is, as in "a user-defined routine". */
  public String nature() {
    return nature;
  }
}
