package io.dxtransform.lexer;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** A fixed set of keywords. */
public final class Words {
  private final Set<String> words;

  /** Takes the keywords with spaces between them. */
  public Words(String words) {
    this.words = new HashSet<>(Arrays.asList(words.split(" ", -1)));
  }

  public boolean has(Token token) {
    return words.contains(token.keyword());
  }
}
