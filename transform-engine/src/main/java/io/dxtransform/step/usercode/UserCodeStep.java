package io.dxtransform.step.usercode;

import com.alibaba.datax.common.element.Record;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.ObjectPool;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepWorker;
import io.dxtransform.step.TableLayout;
import io.dxtransform.value.BadValue;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A script or plugin as a step. Its instances are pooled, and are destroyed when the last
 * connection that shares the step closes.
 */
public final class UserCodeStep implements StepDefinition {
  private final String name;
  private final Declarations declarations;
  private final ColumnUsage usage;
  private final int order;
  private final Function<String, Evaluator> maker;

  /** By the column's name if the step has a list or pattern of columns, and else under "". */
  private final Map<String, ObjectPool<Evaluator>> pools = new ConcurrentHashMap<>();

  private final AtomicInteger connections = new AtomicInteger();

  /** The maker takes a key of the pools, and throws ConfigException if it cannot start. */
  public UserCodeStep(
      String name,
      Declarations declarations,
      ColumnUsage usage,
      int order,
      Function<String, Evaluator> maker) {
    this.name = name;
    this.declarations = declarations;
    this.usage = usage;
    this.order = order;
    this.maker = maker;
  }

  private ObjectPool<Evaluator> pool(String column) {
    return pools.computeIfAbsent(column, key -> new ObjectPool<>(() -> maker.apply(key)));
  }

  /** The fields under {@code writes}, or else those that the text sets if it shows them all. */
  public BitSet declaredWrites(TableLayout layout) {
    List<ColumnSelector> columns = declarations.lists.get("writes");
    if (columns == null && usage.writesAny) {
      return new BitSet();
    }
    Stream<ColumnSelector> writes =
        columns != null
            ? columns.stream()
            : usage.writes.keySet().stream()
                .map(column -> ColumnUsage.selector(column, declarations.parameter));
    BitSet fields = new BitSet();
    writes
        .mapToInt(column -> column.findIn(layout))
        .filter(field -> field >= 0)
        .forEach(fields::set);
    return fields;
  }

  @Override
  public int order() {
    return order;
  }

  @Override
  public void connect() {
    pool("").give(pool("").take());
    connections.incrementAndGet();
  }

  @Override
  public void disconnect() {
    connections.decrementAndGet();
    destroyIfUnused();
  }

  private void destroyIfUnused() {
    if (connections.get() == 0) {
      pools.values().forEach(pool -> pool.drain(Evaluator::destroy));
    }
  }

  @Override
  public Step bind(TableLayout layout) {
    FieldAccess access = new FieldAccess(name, declarations, usage, layout);
    int match = declarations.hasManyColumns() ? declarations.column(layout) : -1;
    ObjectPool<Evaluator> pool = pool(match < 0 ? "" : layout.field(match).name());
    return new Step() {
      @Override
      public boolean isDeterministic() {
        return false;
      }

      @Override
      public StepEffects effects() {
        return access.effects();
      }

      @Override
      public StepWorker open(Row row) {
        return new PooledWorker(pool, new RecordView(access, row));
      }
    };
  }

  private final class PooledWorker implements StepWorker {
    private final ObjectPool<Evaluator> pool;
    private final Evaluator evaluator;
    private final RecordView view;

    PooledWorker(ObjectPool<Evaluator> pool, RecordView view) {
      this.pool = pool;
      evaluator = pool.take();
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
      pool.give(evaluator);
      destroyIfUnused();
    }
  }
}
