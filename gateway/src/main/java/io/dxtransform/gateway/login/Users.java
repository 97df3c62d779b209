package io.dxtransform.gateway.login;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** One version of the users file. */
public final class Users {
  /**
   * Makes the salts of unknown names. It is in the file, so that a restart does not change them.
   */
  final String secret;

  final SortedMap<String, Verifier> verifiers;

  Users(String secret, SortedMap<String, Verifier> verifiers) {
    this.secret = secret;
    this.verifiers = Collections.unmodifiableSortedMap(verifiers);
  }

  public static Users none() {
    return new Users(Secrets.random(32), new TreeMap<>());
  }

  /** In alphabetical order. */
  public List<String> names() {
    return List.copyOf(verifiers.keySet());
  }

  /** An unknown name gets a verifier that accepts nothing, for the same work as a known one. */
  Verifier verifierOf(String name) {
    return verifiers.getOrDefault(name, Verifier.madeUp(secret, name));
  }
}
