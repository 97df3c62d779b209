package io.dxtransform.gateway.postgres.upstream;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;

/** Bytes that one thread writes, and then reads. The input ends wherever the writing has got to. */
final class Pipe extends ByteArrayOutputStream {
  private static final int LARGEST_KEPT = 16 << 10;

  private int read;

  InputStream input() {
    return new InputStream() {
      @Override
      public int read() {
        return available() == 0 ? -1 : buf[read++] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int from, int length) {
        int taken = Math.min(length, available());
        System.arraycopy(buf, read, bytes, from, taken);
        read += taken;
        if (read == count) {
          read = 0;
          count = 0;
          buf = buf.length > LARGEST_KEPT ? new byte[0] : buf;
        }
        return taken == 0 ? -1 : taken;
      }

      @Override
      public int available() {
        return count - read;
      }
    };
  }
}
