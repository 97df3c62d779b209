package com.alibaba.datax.core.transport.transformer;

import io.dxtransform.format.HexDigest;

/** The functions that a script may call without an import. */
public final class GroovyTransformerStaticUtil {
  private GroovyTransformerStaticUtil() {}

  public static String md5(String text) {
    return new HexDigest("MD5", "", false).of(text);
  }

  public static String sha1(String text) {
    return new HexDigest("SHA-1", "", false).of(text);
  }
}
