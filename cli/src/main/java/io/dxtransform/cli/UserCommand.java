package io.dxtransform.cli;

import io.dxtransform.gateway.login.UsersFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Edits a gateway's users file. Java 8 must never load this class. */
@Command(name = "user", description = UserCommand.DESCRIPTION)
final class UserCommand {
  static final String DESCRIPTION = "Adds, removes and lists the users of serve.";

  private final Terminal terminal;

  /** The option that all three take. */
  static final class UsersOption {
    @Option(
        names = "--users",
        paramLabel = "FILE",
        required = true,
        description = "The users file.")
    Path path = Paths.get("");

    UsersFile file() {
      return new UsersFile(path);
    }
  }

  UserCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(
      name = "add",
      description =
          "Adds a user, or changes the password. That comes from standard input or a prompt.")
  void add(
      @Parameters(paramLabel = "NAME", description = "The user's name.") String name,
      @Mixin UsersOption users)
      throws CommandFailure, IOException {
    String fault = UsersFile.faultOf(name);
    if (fault != null) {
      throw new CommandFailure(CommandFailure.USAGE, fault);
    }
    boolean added = users.file().add(name, readPassword(name));
    terminal.note(added ? "Added " + name + "." : "Changed the password of " + name + ".");
  }

  private String readPassword(String name) throws CommandFailure, IOException {
    String password;
    if (terminal.readsKeyboard()) {
      password = terminal.askPassword("Password for " + name + ": ");
      if (!Objects.equals(password, terminal.askPassword("The same again: "))) {
        throw new CommandFailure(CommandFailure.USAGE, "The two passwords differ.");
      }
    } else {
      password =
          new BufferedReader(new InputStreamReader(terminal.in(), StandardCharsets.UTF_8))
              .readLine();
    }
    if (password == null || password.isEmpty()) {
      throw new CommandFailure(
          CommandFailure.USAGE,
          "The password is empty. Give it as the first line of standard input.");
    }
    return password;
  }

  @Command(name = "remove", description = "Removes a user, whose sessions then run nothing more.")
  void remove(
      @Parameters(paramLabel = "NAME", description = "The user's name.") String name,
      @Mixin UsersOption users)
      throws CommandFailure, IOException {
    if (!users.file().remove(name)) {
      throw new CommandFailure(CommandFailure.FAILED, users.path + " has no user " + name + ".");
    }
    terminal.note("Removed " + name + ".");
  }

  @Command(name = "list", description = "Prints the users' names.")
  void list(@Mixin UsersOption users) throws IOException {
    for (String name : users.file().read().names()) {
      terminal.print(name);
    }
  }
}
