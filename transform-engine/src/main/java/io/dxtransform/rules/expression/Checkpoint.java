package io.dxtransform.rules.expression;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a loop anywhere in a script find out that its statement was stopped. */
public final class Checkpoint {
  private static final ThreadLocal<@Nullable Runnable> CHECK = new ThreadLocal<>();

  private Checkpoint() {}

  /** Called by the code that is added to every loop and function of a script. */
  public static void pass() {
    Runnable check = CHECK.get();
    if (check != null) {
      check.run();
    }
  }

  /** Runs a script, whose every checkpoint calls the check. It throws to stop the script. */
  public static <T extends @Nullable Object> T guard(Runnable check, Supplier<T> script) {
    Runnable outer = CHECK.get();
    CHECK.set(check);
    try {
      return script.get();
    } finally {
      CHECK.set(outer);
    }
  }
}
