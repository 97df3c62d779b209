package io.dxtransform.gateway.postgres.upstream;

import io.dxtransform.gateway.postgres.wire.MessageWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements that a session keeps prepared at the source. The least recently used ones go. */
public final class SourceStatements {
  private static final int MOST = 256;

  private final SourceLink link;
  private final Map<Object, String> names = new LinkedHashMap<>(16, 0.75f, true);
  private final List<Object> unconfirmed = new ArrayList<>();
  private long made;

  public SourceStatements(SourceLink link) {
    this.link = link;
  }

  /** The name of the statement that is kept under a key, or null. */
  public @Nullable String find(Object key) {
    return names.get(key);
  }

  /**
   * Adds a Parse to the next batch, and gives the statement's name.
   *
   * @param key what to keep it under; null for the unnamed statement, which lasts until the next
   *     one
   */
  public String parse(@Nullable Object key, String sql, List<Integer> types) throws IOException {
    String name = key == null ? "" : "dxtransform_" + ++made;
    if (key != null) {
      if (names.size() == MOST) {
        forget(names.keySet().iterator().next());
      }
      names.put(key, name);
      unconfirmed.add(key);
    }
    MessageWriter out = link.out().begin('P').string(name).string(sql).int16(types.size());
    types.forEach(out::int32);
    out.end();
    return name;
  }

  /** Says that the source has taken all that was parsed so far. */
  public void confirm() {
    unconfirmed.clear();
  }

  /** Says that a batch failed, so that the source may have skipped its Parse messages. */
  public void forgetUnconfirmed() throws IOException {
    for (Object key : unconfirmed) {
      forget(key);
    }
    confirm();
  }

  /** Says that the source has dropped them all. */
  public void forgetAll() {
    names.clear();
    confirm();
  }

  private void forget(Object key) throws IOException {
    String name = names.remove(key);
    if (name != null) {
      link.closeLater(false, name);
    }
  }
}
