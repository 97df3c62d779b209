package io.dxtransform.itests.gateway.postgres;

import static io.dxtransform.itests.gateway.postgres.WireClient.body;
import static io.dxtransform.itests.gateway.postgres.WireClient.message;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Plays the lines of {@code protocol.txt}, whose first lines say what they mean. */
final class Script {
  private Script() {}

  /** Each line that ends a batch, and then its answers. */
  static List<String> play(WireClient client, List<String> lines) throws IOException {
    List<String> transcript = new ArrayList<>();
    for (String line : lines) {
      client.add(encode(line));
      transcript.add("> " + line);
      if (line.matches("(Q|S)( .*)?")) {
        client.send().answers().forEach(answer -> add(answer, transcript));
      } else if (line.startsWith("H ")) {
        client.send();
        for (int left = Integer.parseInt(line.substring(2)); left > 0; left--) {
          add(WireClient.show(client.read()), transcript);
        }
      }
    }
    return transcript;
  }

  /**
   * The gateway may find at a later message of a batch the error that the server finds at an
   * earlier one.
   */
  private static void add(String answer, List<String> transcript) {
    while (answer.startsWith("E ") && transcript.get(transcript.size() - 1).matches("[12n]|T .*")) {
      transcript.remove(transcript.size() - 1);
    }
    // The gateway raises these two by itself, with no position.
    transcript.add(answer.replaceFirst("^(E (42P01|0A000)) \\d+$", "$1"));
  }

  static byte[] encode(String line) {
    String[] words = line.split(" ", 3);
    String name = words.length > 1 ? name(words[1]) : "";
    return switch (words[0]) {
      case "Q" -> message('Q', line.substring(1).strip());
      case "P" -> parse(words[1].split(":"), words.length > 2 ? words[2] : "");
      case "B" -> bind(name, words[2].split(" "));
      case "DS", "DP", "CS", "CP" -> message(words[0].charAt(0), words[0].charAt(1), name);
      case "E" -> message('E', name, words.length > 2 ? Integer.parseInt(words[2]) : 0);
      case "S", "H" -> message(words[0].charAt(0));
      default -> throw new IllegalArgumentException(line);
    };
  }

  private static String name(String word) {
    return word.equals("-") ? "" : word;
  }

  private static byte[] parse(String[] nameAndTypes, String sql) {
    Object[] types = Arrays.stream(nameAndTypes).skip(1).map(Integer::valueOf).toArray();
    return message('P', name(nameAndTypes[0]), sql, (short) types.length, body(types));
  }

  private static byte[] bind(String portal, String[] words) {
    List<String> values = Arrays.asList(words).subList(2, words.length);
    Object[] formats =
        values.stream().map(value -> (short) (value.startsWith("0x") ? 1 : 0)).toArray();
    Object[] bytes = values.stream().map(Script::value).toArray();
    Object[] results =
        words[1].chars().mapToObj(letter -> (short) (letter == 'b' ? 1 : 0)).toArray();
    return message(
        'B',
        portal,
        name(words[0]),
        (short) formats.length,
        body(formats),
        (short) bytes.length,
        body(bytes),
        (short) results.length,
        body(results));
  }

  private static byte[] value(String word) {
    byte[] bytes =
        word.startsWith("0x") ? HexFormat.of().parseHex(word.substring(2)) : word.getBytes(UTF_8);
    return word.equals("NULL") ? body(-1) : body(bytes.length, bytes);
  }
}
