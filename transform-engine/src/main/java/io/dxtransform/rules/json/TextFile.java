package io.dxtransform.rules.json;

import com.google.common.io.ByteStreams;
import io.dxtransform.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a UTF-8 file of at most 16 MiB, such as the rules or a script. */
public final class TextFile {
  private static final int MAX_BYTES = 16 << 20;

  private TextFile() {}

  public static String read(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path.toString());
    }
  }

  /** UTF-8 text without its byte order mark. */
  public static String read(InputStream in, String name) throws IOException {
    byte[] bytes = ByteStreams.toByteArray(ByteStreams.limit(in, MAX_BYTES + 1));
    if (bytes.length > MAX_BYTES) {
      throw new ConfigException(SqlState.LIMIT_EXCEEDED, name + " is over the limit of 16 MiB.");
    }
    String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** Why a read failed, to follow the file's name. */
  public static String explain(IOException failure) {
    if (failure instanceof CharacterCodingException) {
      return "is not UTF-8 text; save it in that encoding";
    }
    return failure instanceof NoSuchFileException
        ? "does not exist"
        : "cannot be read (" + failure + ")";
  }
}
