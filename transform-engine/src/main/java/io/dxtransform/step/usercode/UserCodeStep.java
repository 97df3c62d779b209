package io.dxtransform.step.usercode;

import com.alibaba.datax.common.element.Record;
import io.dxtransform.step.ObjectPool;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepWorker;
import io.dxtransform.step.TableLayout;
import io.dxtransform.value.BadValue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A script or plugin as a step. Its instances are pooled, and end with the connection. */
public final class UserCodeStep implements StepDefinition {
  private final String name;
  private final Declarations declarations;
  private final ColumnUsage usage;
  private final int order;
  private final ObjectPool<Evaluator> instances;
  private final AtomicInteger connections = new AtomicInteger();

  /** The maker throws ConfigException if an instance cannot be set up. */
  public UserCodeStep(
      String name,
      Declarations declarations,
      ColumnUsage usage,
      int order,
      Supplier<Evaluator> maker) {
    this.name = name;
    this.declarations = declarations;
    this.usage = usage;
    this.order = order;
    instances = new ObjectPool<>(maker);
  }

  @Override
  public int order() {
    return order;
  }

  @Override
  public void connect() {
    instances.give(instances.take());
    connections.incrementAndGet();
  }

  @Override
  public void disconnect() {
    connections.decrementAndGet();
    destroyIfUnused();
  }

  private void destroyIfUnused() {
    if (connections.get() == 0) {
      instances.drain(Evaluator::destroy);
    }
  }

  @Override
  public Step bind(TableLayout layout) {
    FieldAccess access = new FieldAccess(name, declarations, usage, layout);

    return new Step() {
      @Override
      public StepEffects effects() {
        return access.effects();
      }

      @Override
      public StepWorker open(Row row) {
        return new PooledWorker(instances.take(), new RecordView(access, row));
      }
    };
  }

  private final class PooledWorker implements StepWorker {
    private final Evaluator evaluator;
    private final RecordView view;

    PooledWorker(Evaluator evaluator, RecordView view) {
      this.evaluator = evaluator;
      this.view = view;
    }

    @Override
    public boolean apply(Row row) throws Exception {
      view.begin();
      Object result = evaluator.evaluate(view);
      row.rethrow();
      if (result == null) {
        return false;
      }
      if (!view.equals(result)) {
        if (!(result instanceof Record)) {
          throw new BadValue("it returned neither a record nor null");
        }
        view.copy((Record) result);
      }
      view.commit();
      return true;
    }

    @Override
    public int lineOf(Throwable failure) {
      return evaluator.lineOf(failure);
    }

    @Override
    public void close() {
      instances.give(evaluator);
      destroyIfUnused();
    }
  }
}
