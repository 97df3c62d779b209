package io.dxtransform.step;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reuses objects that are costly to make and unsafe to share between threads. */
public final class ObjectPool<T> {
  private final Queue<T> idle = new ConcurrentLinkedQueue<>();
  private final Supplier<T> maker;

  public ObjectPool(Supplier<T> maker) {
    this.maker = maker;
  }

  public T take() {
    T item = idle.poll();
    return item == null ? maker.get() : item;
  }

  public void give(T item) {
    idle.add(item);
  }

  public void drain(Consumer<T> disposer) {
    for (T item = idle.poll(); item != null; item = idle.poll()) {
      disposer.accept(item);
    }
  }
}
