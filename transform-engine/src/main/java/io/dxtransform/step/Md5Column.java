package io.dxtransform.step;

import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.core.transport.transformer.GroovyTransformerStaticUtil;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The MD5 of a text, computed when it is first read. A script sets all of its columns on each row,
 * though a statement may use only one.
 */
public final class Md5Column extends StringColumn {
  private @Nullable String input;

  private Md5Column(String input) {
    this.input = input;
  }

  /** Null fails here, as it does in {@code md5}, so that every statement loses the same rows. */
  public static StringColumn of(String text) {
    return new Md5Column(Objects.requireNonNull(text));
  }

  @Override
  public @Nullable Object getRawData() {
    if (input != null) {
      setRawData(GroovyTransformerStaticUtil.md5(input));
      input = null;
    }
    return super.getRawData();
  }

  /** It computes the digest, since whoever counts memory must not be left holding the input. */
  @Override
  public int getByteSize() {
    return StringUtils.length(asString());
  }
}
