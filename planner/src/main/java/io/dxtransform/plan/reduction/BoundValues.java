package io.dxtransform.plan.reduction;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What one execution puts in the places of a plan's parameters and literals. */
public interface BoundValues {
  /** The value of a parameter; null if it is NULL, or may reach the source as another value. */
  @Nullable Object parameter(int number) throws SQLException;

  /** The literal of a slot, as typed. */
  String literal(int slot);
}
