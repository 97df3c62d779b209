package io.dxtransform.step.usercode;

import com.alibaba.datax.common.element.Record;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Layout;
import io.dxtransform.step.Pool;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.Worker;
import io.dxtransform.value.BadValue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A script or plugin as a step. Its instances are lent to runs, and destroyed with the connection.
 */
public final class CustomStep implements Definition {
  private final String name;
  private final Declarations declarations;
  private final Footprint footprint;
  private final int order;
  private final Pool<Evaluator> instances;
  private final AtomicInteger connections = new AtomicInteger();

  /** The maker throws ConfigException if an instance cannot be set up. */
  public CustomStep(
      String name,
      Declarations declarations,
      Footprint footprint,
      int order,
      Supplier<Evaluator> maker) {
    this.name = name;
    this.declarations = declarations;
    this.footprint = footprint;
    this.order = order;
    instances = new Pool<>(maker);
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
  public Step bind(Layout layout) {
    Access access = new Access(name, declarations, footprint, layout);
    RecordView.Shape shape = new RecordView.Shape(access);
    return new Step() {
      @Override
      public Effects effects() {
        return access.effects();
      }

      @Override
      public Worker open(Row row) {
        return new Loan(instances.take(), new RecordView(access, row, shape));
      }
    };
  }

  private final class Loan implements Worker {
    private final Evaluator evaluator;
    private final RecordView view;

    Loan(Evaluator evaluator, RecordView view) {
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
