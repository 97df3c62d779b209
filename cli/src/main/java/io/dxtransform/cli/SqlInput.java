package io.dxtransform.cli;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.TextFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The statement of a command: an argument, a file or standard input. */
final class SqlInput {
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

  private static String read(InputStream in, String name) throws CommandFailure {
    try {
      return TextFile.read(in, name);
    } catch (IOException e) {
      throw new CommandFailure(CommandFailure.FAILED, name + " " + TextFile.explain(e) + ".", e);
    } catch (ConfigException e) {
      throw new CommandFailure(CommandFailure.FAILED, String.valueOf(e.getMessage()), e);
    }
  }
}
