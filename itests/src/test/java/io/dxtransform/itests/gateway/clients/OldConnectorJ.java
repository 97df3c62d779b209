package io.dxtransform.itests.gateway.clients;

import io.dxtransform.itests.fixture.Project;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;

/** Connector/J 5.1, in a class loader of its own, since it has the package of its successor. */
final class OldConnectorJ {
  private OldConnectorJ() {}

  static Driver load() throws Exception {
    URL jar =
        Project.file("itests/target/old-host/mysql-connector-java-5.1.47.jar").toUri().toURL();
    ClassLoader loader = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
    return loader
        .loadClass("com.mysql.jdbc.Driver")
        .asSubclass(Driver.class)
        .getConstructor()
        .newInstance();
  }
}
