package io.dxtransform.cli;

import org.jspecify.annotations.Nullable;

/** Ends a command with a message and an exit status. */
final class CommandFailure extends Exception {
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int NO_CONNECTION = 3;
  static final int REFUSED = 4;
  static final int COLUMNS_MISSED = 5;
  static final int STEP_FAILS = 6;

  private static final long serialVersionUID = 1;

  private final int status;

  CommandFailure(int status, String message) {
    this(status, message, null);
  }

  CommandFailure(int status, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  int status() {
    return status;
  }
}
