package io.dxtransform;

import java.io.IOException;
import java.sql.Driver;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rest of the product: bundled inside the self-contained jar, or else on the class path. */
final class Implementation {
  static final String CANNOT_CONNECT = "08001";

  private static @Nullable Implementation instance;

  private final ClassLoader host;
  private final ClassLoader loader;
  private @Nullable Driver connector;

  private Implementation() throws IOException {
    host = Implementation.class.getClassLoader();
    loader = BundleLoader.openOr(host);
  }

  static synchronized Implementation get() throws SQLException {
    if (instance == null) {
      try {
        instance = new Implementation();
      } catch (IOException e) {
        throw broken(e);
      }
    }
    return instance;
  }

  Class<?> load(String name) throws ClassNotFoundException {
    return loader.loadClass(name);
  }

  synchronized Driver connector() throws SQLException {
    if (connector == null) {
      try {
        connector =
            load("io.dxtransform.jdbc.Connector")
                .asSubclass(Driver.class)
                .getConstructor(ClassLoader.class)
                .newInstance(host);
      } catch (ReflectiveOperationException | LinkageError e) {
        throw broken(e);
      }
    }
    return connector;
  }

  /**
   * A driver registers itself when its class is first used. DriverManager hides ours from the host,
   * whose class loader cannot reach them, but would keep them and our loader alive for ever. Only a
   * class of the same loader may deregister one, so each is asked to do it.
   */
  synchronized void withdrawBundledDrivers() {
    if (!(loader instanceof BundleLoader)) {
      return;
    }
    Class<?> h2 = ((BundleLoader) loader).alreadyLoaded("org.h2.Driver");
    Class<?> postgres = ((BundleLoader) loader).alreadyLoaded("org.postgresql.Driver");
    try {
      if (h2 != null) {
        h2.getMethod("unload").invoke(null);
      }
      if (postgres != null && (Boolean) postgres.getMethod("isRegistered").invoke(null)) {
        postgres.getMethod("deregister").invoke(null);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("A bundled driver cannot be deregistered", e);
    }
  }

  private static SQLException broken(Throwable cause) {
    return new SQLException(
        "dxtransform cannot load its own classes: "
            + cause
            + ". Use the self-contained dxtransform.jar, or the driver artifact with its"
            + " dependencies.",
        CANNOT_CONNECT,
        cause);
  }
}
