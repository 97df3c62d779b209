package io.dxtransform.rules.expression;

import com.googlecode.aviator.AviatorEvaluatorInstance;
import com.googlecode.aviator.runtime.RuntimeUtils;
import com.googlecode.aviator.runtime.function.AbstractFunction;
import com.googlecode.aviator.runtime.type.AviatorFunction;
import com.googlecode.aviator.runtime.type.AviatorObject;
import java.util.Map;

/** Stands in for the function through which Aviator runs each loop, and adds a checkpoint to it. */
@SuppressWarnings("serial")
final class StoppableLoop extends AbstractFunction {
  private static final String NAME = "__reducer_callcc";

  private final AviatorFunction loop;

  private StoppableLoop(AviatorFunction loop) {
    this.loop = loop;
  }

  static void register(AviatorEvaluatorInstance engine) {
    engine.addFunction(new StoppableLoop(engine.removeFunction(NAME)));
  }

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public AviatorObject call(
      Map<String, Object> env, AviatorObject items, AviatorObject body, AviatorObject rest) {
    try {
      return loop.call(env, items, new Body((AviatorFunction) body), rest);
    } finally {
      RuntimeUtils.resetLambdaContext((AviatorFunction) body);
    }
  }

  private static final class Body extends AbstractFunction {
    private final AviatorFunction body;

    Body(AviatorFunction body) {
      this.body = body;
    }

    @Override
    public String getName() {
      return body.getName();
    }

    @Override
    public Object meta(Object key) {
      return ((AviatorObject) body).meta(key);
    }

    @Override
    public AviatorObject call(Map<String, Object> env) {
      Checkpoint.pass();
      return body.call(env);
    }

    @Override
    public AviatorObject call(Map<String, Object> env, AviatorObject item) {
      Checkpoint.pass();
      return body.call(env, item);
    }

    @Override
    public AviatorObject call(Map<String, Object> env, AviatorObject key, AviatorObject item) {
      Checkpoint.pass();
      return body.call(env, key, item);
    }
  }
}
