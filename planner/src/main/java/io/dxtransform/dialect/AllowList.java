package io.dxtransform.dialect;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Names that are known to be harmless, read from a text resource on first use.
 *
 * <p>White space separates the names, and a line that starts with {@code #} is a comment. There are
 * no patterns, so that a name which a newer server adds does not pass until someone has judged it.
 */
public final class AllowList {
  private final Class<?> owner;
  private final String resource;
  private volatile @Nullable Set<String> names;

  /** The resource lies in the owner's package. */
  public AllowList(Class<?> owner, String resource) {
    this.owner = owner;
    this.resource = resource;
  }

  /** Whether the name is listed, in exactly this letter case. */
  public boolean has(String name) {
    Set<String> loaded = names;
    return (loaded == null ? load() : loaded).contains(name);
  }

  private synchronized Set<String> load() {
    if (names == null) {
      InputStream bytes = Objects.requireNonNull(owner.getResourceAsStream(resource), resource);
      try (BufferedReader text =
          new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8))) {
        names =
            text.lines()
                .filter(line -> !line.startsWith("#"))
                .flatMap(line -> Arrays.stream(StringUtils.split(line)))
                .collect(Collectors.toSet());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return names;
  }
}
