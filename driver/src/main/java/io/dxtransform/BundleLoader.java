package io.dxtransform;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads classes and resources from a folder inside our own jar. Its parent holds the JDK alone, so
 * the host's libraries and ours never meet.
 */
final class BundleLoader extends ClassLoader implements Iterable<Driver> {
  private static final String FOLDER = "DXTRANSFORM-INF/";
  private static final String MARKER = "bundle.txt";

  // The platform loader, or on Java 8 the bootstrap loader, which is null.
  private static final @Nullable ClassLoader JDK = Driver.class.getClassLoader();

  static {
    registerAsParallelCapable();
  }

  private final ZipFile jar;
  private final URL folder;

  private BundleLoader(ZipFile jar, URL folder) {
    super(JDK);
    this.jar = jar;
    this.folder = folder;
  }

  /** A loader for the bundle, or the host itself where it has ordinary artifacts and no bundle. */
  static ClassLoader openOr(ClassLoader host) throws IOException {
    URL marker = host.getResource(FOLDER + MARKER);
    if (marker == null) {
      return host;
    }
    URL folder = new URL(marker, "./");
    URLConnection connection = marker.openConnection();
    if (!(connection instanceof JarURLConnection)) {
      // The host has unpacked the jar.
      return new URLClassLoader(new URL[] {folder}, JDK);
    }
    // A cached JarFile is shared with the host, which may close it.
    connection.setUseCaches(false);
    return new BundleLoader(((JarURLConnection) connection).getJarFile(), folder);
  }

  /**
   * The drivers that the host has registered. DriverManager shows a caller only those of its own
   * loader, so bundled code asks through this class, which is one of the host's.
   */
  @Override
  public Iterator<Driver> iterator() {
    return Collections.list(DriverManager.getDrivers()).iterator();
  }

  @Nullable Class<?> alreadyLoaded(String name) {
    return findLoadedClass(name);
  }

  /** Looks in the bundle first, since the platform loader also finds the host's named modules. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      ZipEntry entry = jar.getEntry(FOLDER.concat(name.replace('.', '/')).concat(".class"));
      return entry == null ? super.loadClass(name, resolve) : define(name, entry);
    }
  }

  @Override
  protected @Nullable URL findResource(String name) {
    try {
      return jar.getEntry(FOLDER + name) == null ? null : new URL(folder, name);
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    URL url = findResource(name);
    return url == null
        ? Collections.emptyEnumeration()
        : Collections.enumeration(Collections.singleton(url));
  }

  private Class<?> define(String name, ZipEntry entry) throws ClassNotFoundException {
    byte[] code = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      in.readFully(code);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    definePackageOf(name);
    return defineClass(name, code, 0, code.length, BundleLoader.class.getProtectionDomain());
  }

  // Without this, Class.getPackage() is null on Java 8, which has no getDefinedPackage().
  @SuppressWarnings("deprecation")
  private synchronized void definePackageOf(String className) {
    int dot = className.lastIndexOf('.');
    if (dot > 0 && getPackage(className.substring(0, dot)) == null) {
      definePackage(className.substring(0, dot), null, null, null, null, null, null, null);
    }
  }
}
