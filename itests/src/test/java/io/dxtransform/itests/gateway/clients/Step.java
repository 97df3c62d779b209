package io.dxtransform.itests.gateway.clients;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Locale;

/**
 * One line of a case.
 *
 * @param fails whether it must end in an error
 * @param values the parameters of each run
 */
record Step(Verb verb, boolean fails, String text, List<List<Object>> values) {
  /** Reads a line such as {@code fails bind select 1 / ? <- [0]}. */
  static Step parse(String line) {
    boolean fails = line.startsWith("fails ");
    String[] sides = line.replaceFirst("^fails ", "").split("\\s<- ", 2);
    String[] words = sides[0].split("\\s", 2);
    try {
      return new Step(
          Verb.valueOf(words[0].toUpperCase(Locale.ROOT)),
          fails,
          words.length == 1 ? "" : words[1].strip(),
          new ObjectMapper()
              .readValue(
                  "[" + (sides.length == 1 ? "" : sides[1]) + "]", new TypeReference<>() {}));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(line, e);
    }
  }
}
