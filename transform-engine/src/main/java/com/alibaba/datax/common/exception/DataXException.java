package com.alibaba.datax.common.exception;

import com.alibaba.datax.common.spi.ErrorCode;
import org.jspecify.annotations.Nullable;

/** What a step throws to make its row dirty. */
public class DataXException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable ErrorCode errorCode;

  public DataXException(String message) {
    super(message);
    errorCode = null;
  }

  public DataXException(ErrorCode errorCode, String message) {
    this(errorCode, message, null);
  }

  private DataXException(ErrorCode errorCode, @Nullable String message, @Nullable Throwable cause) {
    super(errorCode.getCode() + ": " + message, cause);
    this.errorCode = errorCode;
  }

  public static DataXException asDataXException(String message) {
    return new DataXException(message);
  }

  public static DataXException asDataXException(ErrorCode errorCode, String message) {
    return new DataXException(errorCode, message);
  }

  public static DataXException asDataXException(ErrorCode errorCode, Throwable cause) {
    return asDataXException(errorCode, String.valueOf(cause), cause);
  }

  /** Wraps the cause, unless it is a DataXException already. */
  public static DataXException asDataXException(
      ErrorCode errorCode, @Nullable String message, Throwable cause) {
    return cause instanceof DataXException
        ? (DataXException) cause
        : new DataXException(errorCode, message, cause);
  }

  public @Nullable ErrorCode getErrorCode() {
    return errorCode;
  }
}
