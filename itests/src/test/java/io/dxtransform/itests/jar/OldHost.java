package io.dxtransform.itests.jar;

import io.dxtransform.itests.fixture.PrintRows;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Loads the jar as DataX loads a reader: in a parent-first loader, under old libraries. It takes
 * the folder of those libraries, then the arguments of {@link PrintRows}.
 */
public final class OldHost {
  private OldHost() {}

  public static void main(String[] args) throws Exception {
    ClassLoader jdk = Connection.class.getClassLoader();
    ClassLoader host = new URLClassLoader(urls(new File(args[0]).listFiles()), jdk);
    File[] classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(File::new)
            .toArray(File[]::new);
    ClassLoader reader = new URLClassLoader(urls(classPath), host);
    Thread.currentThread().setContextClassLoader(reader);
    // DriverManager looks for drivers once, through the context loader.
    DriverManager.getDrivers();
    reader
        .loadClass(PrintRows.class.getName())
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }

  private static URL[] urls(File[] files) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (File file : files) {
      urls.add(file.toURI().toURL());
    }
    return urls.toArray(new URL[0]);
  }
}
