package io.dxtransform.result;

import io.dxtransform.error.SqlState;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The metadata of the user's parameters, wherever they stand in the SQL that we send. */
public final class ParameterTypes extends ParameterSurface {
  private final @Nullable ParameterMetaData real;
  private final List<Integer> order;
  private final List<FieldType> types;

  /** The order gives, for each real parameter, the user's number or 0. */
  public ParameterTypes(ParameterMetaData real, List<Integer> order) {
    this.real = real;
    this.order = order;
    this.types = Collections.emptyList();
  }

  public ParameterTypes(List<FieldType> types) {
    this.real = null;
    this.order = Collections.singletonList(types.size());
    this.types = types;
  }

  @Override
  public int getParameterCount() {
    return order.isEmpty() ? 0 : Collections.max(order);
  }

  @Override
  @Nullable Header own(int parameter) throws SQLException {
    if (parameter < 1 || parameter > getParameterCount()) {
      throw SqlState.BAD_ARGUMENT.error("There is no parameter " + parameter + ".");
    }
    return real == null ? new Header(new Field("", types.get(parameter - 1), true)) : null;
  }

  @Override
  int position(int parameter) {
    return order.indexOf(parameter) + 1;
  }

  @Override
  ParameterMetaData real() {
    return Objects.requireNonNull(real);
  }
}
