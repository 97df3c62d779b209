package io.dxtransform.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** Stands in for a command of the gateway, whose classes an older Java cannot load. */
@Command
final class NeedsJava17 implements Callable<Integer> {
  private static final String VERSION = System.getProperty("java.specification.version");

  @Unmatched List<String> arguments = new ArrayList<>();

  private final String name;

  private NeedsJava17(String name) {
    this.name = name;
  }

  static boolean isTooOld() {
    return VERSION.startsWith("1.") || Integer.parseInt(VERSION) < 17;
  }

  static CommandLine command(String name, String description) {
    CommandLine command = new CommandLine(new NeedsJava17(name)).setCommandName(name);
    command.getCommandSpec().usageMessage().description(description + " Needs Java 17.");
    return command;
  }

  @Override
  public Integer call() throws CommandFailure {
    throw new CommandFailure(
        CommandFailure.FAILED, name + " needs Java 17 or later, and this is Java " + VERSION + ".");
  }
}
