package io.dxtransform.gateway.postgres.upstream;

import io.dxtransform.error.SqlAction;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ServerError;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.net.ssl.SSLException;

/**
 * A session's connection to the source. Messages go in batches: write them to {@link #out}, {@link
 * #send} them, and take the answers from {@link #next} until it gives {@link #END}.
 *
 * <p>A batch that ends in Sync also ends the implicit transaction. So while a client is in the
 * middle of a pipeline, our batches end in a Flush.
 */
public final class SourceLink implements Closeable {
  /** What {@link #next} gives once a batch has had all its answers. */
  public static final int END = 0;

  /** The longest message that is held whole. Rows that no step touches can be of any size. */
  public static final long LONGEST_HELD = Runtime.getRuntime().maxMemory() / 16;

  private static final int WAIT_MILLIS = 500;

  /** What the session must learn at once, whoever is reading. */
  public interface Listener {
    /** The source reports a setting's new value. */
    void settingChanged(String name, String value);

    /** The source has been silent for a while. An exception ends the session. */
    void waiting() throws IOException;
  }

  private final Socket socket;
  private final Listener listener;
  private final MessageReader in;
  private final MessageWriter out;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> unreported = new HashMap<>(0);
  private int process;
  private SqlAction cancel = () -> {};
  private boolean loggedIn;
  private int status = 'I';
  private boolean busy;
  private boolean unsynced;
  private long errors;

  /**
   * The Close messages without an answer. The answer to the last one ends a batch without a Sync.
   */
  private int closes;

  /** Those that wait for the next batch. They may be written while one is still being answered. */
  private int unsentCloses;

  SourceLink(Socket socket, Listener listener) throws IOException {
    this.socket = socket;
    this.listener = listener;
    this.in = new MessageReader(new WatchedInput(socket.getInputStream()));
    this.out = new MessageWriter(socket.getOutputStream());
  }

  void identify(int backendProcess, SqlAction sendCancel) {
    process = backendProcess;
    cancel = sendCancel;
  }

  void loggedIn() throws IOException {
    loggedIn = true;
    socket.setSoTimeout(WAIT_MILLIS);
  }

  int process() {
    return process;
  }

  /** The settings that the source reports, with their latest values. */
  public Map<String, String> settings() {
    return settings;
  }

  /** A setting's value now, which may be newer than the reported one. */
  public String setting(String name) {
    return unreported.getOrDefault(name, settings.getOrDefault(name, ""));
  }

  /** Takes a value that the source will report only at the next Sync. */
  public void noteSetting(String name, String value) {
    unreported.put(name, value);
  }

  public MessageReader in() {
    return in;
  }

  public MessageWriter out() {
    return out;
  }

  /** It is I outside a transaction block, T inside, and E inside one that failed. */
  public int status() {
    return status;
  }

  /** Whether the source has had messages since the last Sync. */
  public boolean isUnsynced() {
    return unsynced;
  }

  /** Whether an error now would undo something, or fail later statements. */
  public boolean inTransaction() {
    return unsynced || status != 'I';
  }

  /** How many errors the source has sent. Each has failed the transaction that it came in. */
  public long errors() {
    return errors;
  }

  /** Says that a statement has begun or ended a block, which the source reports only at a Sync. */
  public void setInBlock(boolean inBlock) {
    status = inBlock ? 'T' : 'I';
  }

  /** Closes a portal or a statement, with the next batch. It need not exist. */
  public void closeLater(boolean portal, String name) throws IOException {
    out.begin('C').int8(portal ? 'P' : 'S').string(name).end();
    unsentCloses++;
  }

  /** Adds to the next batch a run of a statement that has no parameters. */
  public void execute(String statement, FormatCodes results) throws IOException {
    results.write(out.begin('B').string("").string(statement).int16(0).int16(0));
    out.end();
    out.begin('E').string("").int32(0).end();
  }

  /** Sends a batch. */
  public void send(boolean sync) throws IOException {
    if (!sync) {
      closeLater(false, "dxtransform_end");
    }
    out.begin(sync ? 'S' : 'H').end();
    out.flush();
    closes += unsentCloses;
    unsentCloses = 0;
    unsynced = !sync;
    busy = true;
  }

  /** Sends a batch of our own, which leaves the client's transaction as it is. */
  public void sendOwn() throws IOException {
    send(!unsynced);
  }

  /**
   * The type of the next answer, whose body is in {@link #in}. After an error the source would skip
   * all up to a Sync, so it gets one.
   */
  public int next() throws IOException {
    while (busy) {
      int type = in.next();
      switch (type) {
        case 'Z' -> {
          status = in.load(1).int8();
          unreported.clear();
          closes = 0;
          busy = false;
        }
        case '3' -> busy = --closes > 0 || !unsynced;
        case 'S' -> {
          String name = in.load(LONGEST_HELD).string();
          String value = in.string();
          settings.put(name, value);
          listener.settingChanged(name, value);
        }
        case 'E' -> {
          if (unsynced) {
            send(true);
          }
          errors++;
          return type;
        }
        default -> {
          return type;
        }
      }
    }
    return END;
  }

  /** Takes all answers of the batch, and throws its error if it has one. */
  public void finish() throws IOException, ServerError {
    for (int type = next(); type != END; type = next()) {
      if (type == 'E') {
        throw readError();
      }
    }
  }

  /** Reads the error that {@link #next} announced, and the rest of its batch. */
  public ServerError readError() throws IOException {
    ServerError error = ServerError.read(in.load(LONGEST_HELD));
    if (error.isFatal()) {
      throw new SourceLost(error);
    }
    discard();
    return error;
  }

  /** Drops the rest of the batch's answers. A statement with many rows left is cancelled. */
  public void discard() throws IOException {
    for (long answers = 0; next() != END; answers++) {
      if (answers == 10_000) {
        try {
          cancel();
        } catch (SQLException e) {
          throw new SourceLost();
        }
      }
    }
  }

  /** Fails the transaction, as an error of the source's own would have. */
  public void failTransaction() throws IOException {
    discard();
    if (unsynced || status == 'T') {
      out.begin('P').string("").string("dxtransform failed the statement").int16(0).end();
      send(true);
      discard();
    }
  }

  /** Asks the source to stop what it is doing. Any thread may call this. */
  public synchronized void cancel() throws SQLException {
    cancel.run();
  }

  /** Any thread may call this. */
  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Lets the listener look at the client while the source is silent. */
  private final class WatchedInput extends FilterInputStream {
    WatchedInput(InputStream source) {
      super(source);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      while (true) {
        try {
          int count = in.read(bytes, from, length);
          if (count < 0) {
            throw new SourceLost();
          }
          return count;
        } catch (SocketTimeoutException e) {
          if (!loggedIn) {
            throw e;
          }
          listener.waiting();
        } catch (SocketException | SSLException e) {
          throw new SourceLost();
        }
      }
    }
  }
}
