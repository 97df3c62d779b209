package io.dxtransform.scan;

import java.util.concurrent.ThreadFactory;

/** Makes threads that keep no JVM alive. */
public final class DaemonThreadFactory implements ThreadFactory {
  private final String name;

  public DaemonThreadFactory(String name) {
    this.name = name;
  }

  @Override
  public Thread newThread(Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
