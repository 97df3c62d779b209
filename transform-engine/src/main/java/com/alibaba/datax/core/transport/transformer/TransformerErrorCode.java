package com.alibaba.datax.core.transport.transformer;

import com.alibaba.datax.common.spi.ErrorCode;

/** The codes that DataX's plugins put in their exceptions. */
public enum TransformerErrorCode implements ErrorCode {
  TRANSFORMER_NAME_ERROR("01", "The step's name is not valid"),
  TRANSFORMER_DUPLICATE_ERROR("02", "Two steps have one name"),
  TRANSFORMER_NOTFOUND_ERROR("03", "No step has this name"),
  TRANSFORMER_CONFIGURATION_ERROR("04", "The step is badly configured"),
  TRANSFORMER_ILLEGAL_PARAMETER("05", "An argument of the step is not valid"),
  TRANSFORMER_RUN_EXCEPTION("06", "The step failed on a row"),
  TRANSFORMER_GROOVY_INIT_EXCEPTION("07", "The script does not compile");

  private final String number;
  private final String description;

  TransformerErrorCode(String number, String description) {
    this.number = number;
    this.description = description;
  }

  @Override
  public String getCode() {
    return "TransformerErrorCode-" + number;
  }

  @Override
  public String getDescription() {
    return description;
  }
}
