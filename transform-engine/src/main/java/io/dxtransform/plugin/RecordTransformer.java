package io.dxtransform.plugin;

import com.alibaba.datax.common.element.Record;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step written in Java. It needs a public constructor without arguments. An instance is never
 * used by two threads at once, and a connection makes as many as it runs scans at a time.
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

  /** Called once after the last row, when the connection closes. */
  default void destroy() throws Exception {}
}
