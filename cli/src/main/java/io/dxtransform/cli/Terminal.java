package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.error.SqlSupplier;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.jspecify.annotations.Nullable;

/** A command's standard streams, environment variables, password prompt and progress line. */
final class Terminal {
  private static final String ERASE_LINE = "\r\033[K";
  private static final long PROGRESS_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

  private final InputStream in;
  private final Writer out;
  private final PrintWriter err;
  private final Map<String, String> environment;
  private final boolean interactive;
  private long lastProgress = System.nanoTime();
  private boolean showsProgress;

  Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean interactive) {
    this.in = in;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
    this.environment = environment;
    this.interactive = interactive;
  }

  static Terminal system() {
    // Unlike System.out, this stream reports a full disk.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    return new Terminal(System.in, out, System.err, System.getenv(), isTerminal(2));
  }

  InputStream in() {
    return in;
  }

  Writer out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  @Nullable String variable(String name) {
    return environment.get(name);
  }

  /** Whether results appear on the screen, where they are their own sign of progress. */
  boolean showsOutput() {
    return interactive && isTerminal(1);
  }

  /** Whether standard input is the user's typing, and no pipe or file. */
  boolean readsKeyboard() {
    return interactive && isTerminal(0);
  }

  /** Writes a line of the command's result. */
  void print(String text) throws IOException {
    clearProgress();
    out.write(TerminalText.visibleLines(text) + "\n");
    out.flush();
  }

  /** Writes a line to standard error. */
  synchronized void note(String text) {
    clearProgress();
    err.println(TerminalText.visibleLines(text));
  }

  /** Shows how far long work has got, in a line that the next output replaces. */
  synchronized void progress(Supplier<String> text) {
    if (interactive && System.nanoTime() - lastProgress >= PROGRESS_INTERVAL) {
      lastProgress = System.nanoTime();
      showsProgress = true;
      err.print(ERASE_LINE + TerminalText.visible(text.get()));
      err.flush();
    }
  }

  /** Shows progress while work runs that cannot report any itself. */
  <T> T withProgress(Supplier<String> text, SqlSupplier<T> work) throws SQLException {
    if (!interactive) {
      return work.run();
    }
    AtomicBoolean working = new AtomicBoolean(true);
    Timer timer = new Timer("dxtransform-progress", true);
    TimerTask show =
        new TimerTask() {
          @Override
          public void run() {
            synchronized (Terminal.this) {
              if (working.get()) {
                progress(text);
              }
            }
          }
        };
    long millis = TimeUnit.NANOSECONDS.toMillis(PROGRESS_INTERVAL);
    timer.schedule(show, millis, millis / 5);
    try {
      return work.run();
    } finally {
      working.set(false);
      timer.cancel();
      clearProgress();
    }
  }

  /** Asks for a password without showing it. Null when there is nobody to ask. */
  @SuppressWarnings("SystemConsoleNull")
  @Nullable String askPassword(String prompt) throws IOException {
    if (!interactive) {
      return null;
    }
    Console console = System.console();
    if (console != null) {
      char[] password = console.readPassword("%s", prompt);
      return password == null ? null : new String(password);
    }
    // Java has no console once input or output is redirected, but the shell can still ask.
    String script = "IFS= read -rsp \"$0\" p </dev/tty; echo >&2; printf '%s\\n' \"$p\"";
    Process shell =
        new ProcessBuilder("bash", "-c", script, prompt).redirectError(Redirect.INHERIT).start();
    try (BufferedReader answer =
        new BufferedReader(new InputStreamReader(shell.getInputStream(), UTF_8))) {
      return answer.readLine();
    }
  }

  /** Shows warnings, such as dirty rows, as plain lines, unless the user has set up logging. */
  void showLogs() {
    if (System.getProperty("java.util.logging.config.file") != null) {
      return;
    }
    LogManager.getLogManager().reset();
    Logger root = Logger.getLogger("");
    root.setLevel(Level.WARNING);
    root.addHandler(
        new StreamHandler() {
          @Override
          public synchronized void publish(LogRecord record) {
            note("warning: " + getFormatter().formatMessage(record));
          }
        });
  }

  private synchronized void clearProgress() {
    if (showsProgress) {
      showsProgress = false;
      err.print(ERASE_LINE);
      err.flush();
    }
  }

  // Java can tell only whether input and output are both a terminal. Linux tells for each stream.
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Paths.get("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      return System.console() != null;
    }
  }
}
