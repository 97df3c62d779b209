package io.dxtransform.step.usercode;

import org.jspecify.annotations.Nullable;

/** Runs code with another context class loader, which libraries use to find their own parts. */
public final class ContextLoader {
  private ContextLoader() {}

  /** Code that may throw. */
  public interface Action<T extends @Nullable Object, E extends Exception> {
    T run() throws E;
  }

  public static <T extends @Nullable Object, E extends Exception> T with(
      ClassLoader loader, Action<T, E> action) throws E {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return action.run();
    } finally {
      thread.setContextClassLoader(outer);
    }
  }

  /** The engine's own loader, which in the packaged jar hides the host's classes. */
  public static ClassLoader engine() {
    return ContextLoader.class.getClassLoader();
  }
}
