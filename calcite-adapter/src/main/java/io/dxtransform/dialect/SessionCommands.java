package io.dxtransform.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges SET, RESET, SHOW, USE and DISCARD. */
public interface SessionCommands {
  String LIFTS_READ_ONLY = "it would let the session write";
  String CHANGES_LEXING = "it would change how the source reads SQL text";

  /**
   * Why a SET, RESET, SHOW or the like must not run, or null if it may.
   *
   * @param words its names, keywords, strings and numbers in lower case and without quotes, and its
   *     symbols
   */
  @Nullable String forbids(List<String> words);
}
