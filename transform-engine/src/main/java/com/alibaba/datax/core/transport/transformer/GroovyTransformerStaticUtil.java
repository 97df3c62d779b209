package com.alibaba.datax.core.transport.transformer;

import io.dxtransform.value.HexDigest;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The functions that a script may call without an import. */
public final class GroovyTransformerStaticUtil {
  /** A digest that no thread is using. A ThreadLocal would keep our class loader alive. */
  private static final AtomicReference<@Nullable HexDigest> SPARE_MD5 = new AtomicReference<>();

  private static final AtomicReference<@Nullable HexDigest> SPARE_SHA1 = new AtomicReference<>();

  private GroovyTransformerStaticUtil() {}

  private static String digest(
      AtomicReference<@Nullable HexDigest> spare, String algorithm, String text) {
    HexDigest taken = spare.getAndSet(null);
    HexDigest digest = taken == null ? new HexDigest(algorithm, "", false) : taken;
    String hex = digest.of(text);
    spare.lazySet(digest);
    return hex;
  }

  public static String md5(String text) {
    return digest(SPARE_MD5, "MD5", text);
  }

  public static String sha1(String text) {
    return digest(SPARE_SHA1, "SHA-1", text);
  }
}
