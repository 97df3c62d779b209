package io.dxtransform.cli;

import io.dxtransform.error.SqlState;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Parses the arguments, runs one command, and turns its failure into a message and a status. */
@Command(
    name = "dxtransform",
    description = "Reads a database through masking rules, and helps to write them.",
    sortOptions = false,
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:Done.",
      "1:The statement failed, a file cannot be read or written, or scan cannot read a table.",
      "2:The arguments are wrong.",
      "3:No connection: the URL, the login or the rules are wrong.",
      "4:The statement was refused.",
      "5:scan found sensitive-looking columns that the rules miss.",
      "6:check found a step that fails on its sample rows."
    })
public final class Cli {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Cli() {}

  public static void main(String[] args) {
    Terminal terminal = Terminal.system();
    terminal.showLogs();
    System.exit(run(terminal, args));
  }

  static int run(Terminal terminal, String... args) {
    CommandLine commands =
        new CommandLine(new Cli())
            .addSubcommand(new QueryCommand(terminal))
            .addSubcommand(new ExplainCommand(terminal))
            .addSubcommand(new ScanCommand(terminal))
            .addSubcommand(new CheckCommand(terminal));
    if (NeedsJava17.isTooOld()) {
      commands.addSubcommand(NeedsJava17.command("serve", ServeCommand.DESCRIPTION));
      commands.addSubcommand(NeedsJava17.command("user", UserCommand.DESCRIPTION));
    } else {
      commands.addSubcommand(new ServeCommand(terminal)).addSubcommand(new UserCommand(terminal));
    }
    return commands
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(new PrintWriter(terminal.out(), true))
        .setErr(terminal.err())
        .setExecutionExceptionHandler((e, command, parsed) -> report(e, terminal))
        .execute(args);
  }

  private static int report(Exception e, Terminal terminal) throws Exception {
    if (e instanceof IOException && "Broken pipe".equals(e.getMessage())) {
      // The reader, such as head, has all that it wants.
      return 0;
    }
    if (!(e instanceof CommandFailure || e instanceof SQLException || e instanceof IOException)) {
      throw e;
    }
    terminal.note("error: " + e.getMessage());
    if (e instanceof CommandFailure) {
      return ((CommandFailure) e).status();
    }
    boolean refused =
        e instanceof SQLException
            && SqlState.REFUSED.code().equals(((SQLException) e).getSQLState());
    return refused ? CommandFailure.REFUSED : CommandFailure.FAILED;
  }
}
