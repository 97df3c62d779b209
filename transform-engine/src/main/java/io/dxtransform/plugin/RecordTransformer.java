package io.dxtransform.plugin;

import com.alibaba.datax.common.element.Record;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step written in Java. It needs a public constructor without arguments. An instance is never
 * used by two threads at once, so there are as many as scans run at a time. Connections with the
 * same roles and variables share them.
 */
public interface RecordTransformer {
  /** The step's name in the rules when ServiceLoader finds it. The class's full name works too. */
  default String name() {
    return getClass().getSimpleName();
  }

  /**
   * Called before the first row. An exception fails the connect.
   *
   * @param configuration the step's whole {@code parameter} object, its expressions evaluated
   */
  default void init(Map<String, Object> configuration) throws Exception {}

  /** Returns the row, or null to drop it. An exception makes the row dirty. */
  @Nullable Record transform(Record record) throws Exception;

  /** Called once after the last row, when the last connection that shares the instance closes. */
  default void destroy() throws Exception {}
}
