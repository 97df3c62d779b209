package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The statement of a command: an argument, a file or standard input. */
final class SqlInput {
  private static final int MAX_BYTES = 16 << 20;
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final char UNDECODED = 0xFFFD;

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "The statement. Without this or --file, it is read from standard input.")
  @Nullable String argument;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Reads the statement from a UTF-8 file.")
  @Nullable Path file;

  String read(Terminal terminal) throws CommandFailure, IOException {
    String sql;
    if (file != null) {
      if (argument != null) {
        throw new CommandFailure(CommandFailure.USAGE, "Give the statement or --file, not both.");
      }
      try (InputStream in = new FileInputStream(file.toFile())) {
        sql = read(in, file.toString());
      }
    } else if (argument == null || argument.equals("-")) {
      sql = read(terminal.in(), "Standard input");
    } else if (argument.indexOf(UNDECODED) >= 0) {
      // Running it would compare against the wrong text, and give a wrong answer in silence.
      throw new CommandFailure(
          CommandFailure.USAGE,
          "The statement has characters that this locale cannot carry. Use a UTF-8 locale, or"
              + " --file.");
    } else {
      sql = argument;
    }
    if (sql.trim().isEmpty()) {
      throw new CommandFailure(CommandFailure.USAGE, "The statement is empty.");
    }
    return sql;
  }

  private static String read(InputStream in, String name) throws CommandFailure, IOException {
    byte[] bytes = ByteStreams.toByteArray(ByteStreams.limit(in, MAX_BYTES + 1));
    if (bytes.length > MAX_BYTES) {
      throw new CommandFailure(
          CommandFailure.FAILED, name + " is over the limit of 16 MiB for a statement.");
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.indexOf(BYTE_ORDER_MARK) == 0 ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new CommandFailure(
          CommandFailure.FAILED, name + " is not UTF-8 text. Save it as UTF-8.", e);
    }
  }
}
