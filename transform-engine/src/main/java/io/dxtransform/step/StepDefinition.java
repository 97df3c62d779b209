package io.dxtransform.step;

/** A step whose arguments are read and checked, but which knows no table yet. */
public interface StepDefinition {
  /**
   * Binds to the fields as the earlier steps left them, and notes in the layout what it changes.
   */
  Step bind(TableLayout layout);

  /** Steps of one entry run in rising order, and in file order where it is equal. */
  default int order() {
    return 0;
  }

  /** Called when a connection opens. A failure fails the connect. */
  default void connect() {}

  /** Called once for each call of {@link #connect} that returned. */
  default void disconnect() {}
}
