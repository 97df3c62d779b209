package io.dxtransform;

import java.sql.SQLException;

/** Starts the command line for {@code java -jar}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws ReflectiveOperationException, SQLException {
    Implementation.get()
        .load("io.dxtransform.cli.Cli")
        .getMethod("main", String[].class)
        .invoke(null, (Object) args);
  }
}
