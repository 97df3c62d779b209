package io.dxtransform.cli;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option with which the rules' author tries a role. */
final class RoleOption {
  @Option(
      names = "--as",
      paramLabel = "ROLE",
      description =
          "Shows what a user with this role gets. Repeat it for a user with several roles, or"
              + " give '' for one with none.")
  @Nullable List<String> names;

  /** Null if the option is not given. */
  @Nullable List<String> roles() {
    return names == null
        ? null
        : names.stream().filter(name -> !name.isEmpty()).distinct().collect(Collectors.toList());
  }
}
