package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.AllowList;
import io.dxtransform.dialect.CommandWords;
import io.dxtransform.dialect.SessionCommands;
import org.jspecify.annotations.Nullable;

/** The forms of SET, SHOW and USE that pass on H2. One SET makes one setting. */
final class H2SessionCommands implements SessionCommands {
  private static final AllowList SETTINGS = new AllowList(H2SessionCommands.class, "settings.txt");
  private static final AllowList SHOW_FORMS =
      new AllowList(H2SessionCommands.class, "show-forms.txt");

  @Override
  public @Nullable String forbids(CommandWords command, boolean allowWrites) {
    if (command.accept("set")) {
      return forbidsSet(command);
    } else if (command.accept("show")) {
      boolean listed = command.acceptListed(SHOW_FORMS);
      return listed && (command.atEnd() || command.accept("from")) ? null : UNKNOWN_FORM;
    }
    return command.accept("use") ? null : UNKNOWN_FORM;
  }

  private static @Nullable String forbidsSet(CommandWords command) {
    if (command.accept("transaction")
        || command.accept("session", "characteristics", "as", "transaction")) {
      return command.restIsTransactionModes() ? null : UNKNOWN_FORM;
    } else if (command.acceptListed(SETTINGS)) {
      return null;
    }
    String name = command.next();
    return name.startsWith("@") ? null : SessionCommands.unknownSetting(name);
  }
}
