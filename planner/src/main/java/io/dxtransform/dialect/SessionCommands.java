package io.dxtransform.dialect;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Judges SET, RESET, SHOW, USE and DISCARD. Only a listed form with listed settings passes. */
public interface SessionCommands {
  String UNKNOWN_FORM = "it is not among the session commands that are known to be harmless";
  String LIFTS_READ_ONLY = "it would let the session write";
  String CHANGES_ENCODING = "it would change how the source and its driver read text";

  /**
   * Why the command must not run, or null if it may. The guard itself refuses READ WRITE, and
   * checks the queries and calls inside a value.
   */
  @Nullable String forbids(CommandWords command, boolean allowWrites) throws SQLException;

  /** The reason for refusing a setting that is on no list. */
  static String unknownSetting(String name) {
    return name + " is not among the settings that are known to be harmless";
  }
}
