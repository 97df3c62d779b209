package io.dxtransform.cli;

import io.dxtransform.gateway.Gateway;
import io.dxtransform.gateway.ServeOptions;
import io.dxtransform.jdbc.Passwords;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs a gateway until the process is told to end. Java 8 must never load this class. */
@Command(name = "serve", description = ServeCommand.DESCRIPTION)
final class ServeCommand implements Callable<Integer> {
  static final String DESCRIPTION =
      "Runs a server that holds the database's password, and masks for any client.";

  @Mixin ServeOptions options = new ServeOptions();

  private final Terminal terminal;

  ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws CommandFailure, IOException {
    Gateway gateway;
    try {
      gateway =
          new Gateway(options, ConnectionOptions.password(terminal, options.user), terminal::note);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(CommandFailure.USAGE, String.valueOf(e.getMessage()), e);
    } catch (SQLException e) {
      throw ConnectionOptions.noConnection(Passwords.hiddenIn(e));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(gateway::stop));
    gateway.run();
    return 0;
  }
}
